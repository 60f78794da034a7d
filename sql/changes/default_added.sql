-- A required parameter may now be left out.
-- rule: default_added
CREATE OR REPLACE MACRO default_added(old_id, new_id) AS TABLE
SELECT
    public_name, 'info' AS severity, param,
    coalesce(now.fallback.effective, now.fallback.value) AS new, now.fallback.value AS new_written
FROM diff_params(old_id, new_id)
WHERE was.is_required AND NOT now.is_required

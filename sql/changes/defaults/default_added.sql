-- A required parameter now has a default, so it may be omitted.
-- rule: default_added
CREATE OR REPLACE MACRO default_added(old_id, new_id) AS TABLE
SELECT
    public_name, 'info' AS severity, param,
    coalesce(now.default_info.effective, now.default_info.value) AS new,
    now.default_info.value AS new_written
FROM diff_params(old_id, new_id)
WHERE was.is_required AND NOT now.is_required

-- A parameter that could be left out is now required.
-- rule: default_removed
CREATE OR REPLACE MACRO default_removed(old_id, new_id) AS TABLE
SELECT
    public_name, 'breaking' AS severity, param,
    coalesce(was.fallback.effective, was.fallback.value) AS old, was.fallback.value AS old_written,
    'leaving out' AS affects, 'now required' AS note,
    CASE WHEN was.is_supplied THEN 'a decorator passed it, and another may still' END AS doubt
FROM diff_params(old_id, new_id)
WHERE now.is_required AND (NOT was.is_required OR was.is_supplied AND new_call.source = 'source')

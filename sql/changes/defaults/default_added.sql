-- A required parameter now has a default, so it may be omitted.
-- rule: default_added
SELECT
    subject, 'info' AS severity, param,
    coalesce(now.default_info.effective, now.default_info.value) AS new,
    now.default_info.value AS new_written
FROM diff_params
WHERE was.is_required AND NOT now.is_required

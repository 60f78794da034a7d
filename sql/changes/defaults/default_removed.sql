-- A parameter that had a default is now required.
-- rule: default_removed
SELECT
    subject, 'breaking' AS severity, param,
    coalesce(was.default_info.effective, was.default_info.value) AS old,
    was.default_info.value AS old_written,
    'omit' AS affects, 'now required' AS note,
    CASE
        WHEN was.is_injected
            THEN 'a decorator used to pass it, and another decorator may still do so'
    END AS doubt
FROM diff_params
WHERE now.is_required AND (NOT was.is_required OR was.is_injected AND new_call.source = 'source')

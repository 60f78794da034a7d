-- A keyword that the callable took through **kwargs is no longer taken. The change is silent if the
-- callable now ignores it.
-- rule: keyword_removed
WITH calls AS (SELECT subject, any_value(new_call) AS new_call FROM diff_params GROUP BY subject)

SELECT
    subject, CASE WHEN new_call.ignores_keywords THEN 'silent' ELSE 'breaking' END AS severity,
    param, 'pass_by_keyword' AS affects,
    CASE
        WHEN new_call.ignores_keywords THEN 'now ignored'
        WHEN was.declared_by = 'forwarding' THEN 'was forwarded to ' || was.taken_by
    END AS note,
    CASE
        WHEN new_call.has_kwargs AND NOT new_call.ignores_keywords
            THEN '**kwargs may still accept it'
        WHEN was.declared_by = 'docstring' THEN 'only the docstring said that it was accepted'
    END AS doubt
FROM diff_keywords
JOIN calls USING (subject)
JOIN compared_pairs USING (pair)
WHERE newer.has_details AND NOT list_contains(new_call.keywords, param) AND param[1] <> '_'
    -- Where a forwarded keyword goes is often unknown in just one of the releases.
    AND (doubt IS NULL OR was.declared_by <> 'forwarding')

-- A keyword that the callable took through **kwargs is no longer taken. The change is silent if the
-- callable now ignores it.
-- rule: keyword_removed
WITH calls AS (
    SELECT DISTINCT subject, old_call, new_call
    FROM diff_params
    JOIN compared_pairs USING (pair)
    WHERE old_call.extra_keywords IS NOT NULL AND newer.has_details
),

lost AS (
    SELECT
        subject, new_call, unnest(list_filter(
            old_call.extra_keywords,
            lambda keyword: NOT list_contains(new_call.keywords, keyword.name)
        )) AS keyword
    FROM calls
)

SELECT
    subject, CASE WHEN new_call.ignores_keywords THEN 'silent' ELSE 'breaking' END AS severity,
    keyword.name AS param, 'pass_by_keyword' AS affects,
    CASE
        WHEN new_call.ignores_keywords THEN 'now ignored'
        WHEN keyword.evidence = 'forwarded' THEN 'was forwarded to ' || keyword.taken_by
    END AS note,
    CASE
        WHEN new_call.has_kwargs AND NOT new_call.ignores_keywords
            THEN '**kwargs may still accept it'
    END AS doubt
FROM lost
-- Where a forwarded keyword goes is often unknown in just one of the releases.
WHERE (doubt IS NULL OR keyword.evidence = 'read') AND keyword.name[1] <> '_'

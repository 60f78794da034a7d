-- The parameters that are keywords behind **kwargs in at least one of the two snapshots. `was` and
-- `now` are rows of diff_signatures, or NULL if that snapshot is not known to take the keyword.
-- grain: subject and keyword.
WITH matched AS (
    SELECT
        subject, slot AS param,
        any_value(diff_signatures) FILTER (NOT is_new) AS was,
        any_value(diff_signatures) FILTER (is_new) AS now
    FROM diff_signatures
    SEMI JOIN (FROM diff_signatures WHERE is_keyword) USING (subject, slot)
    GROUP BY subject, slot
)

SELECT pair, subject, param, was, now
FROM matched
JOIN diff_subjects USING (subject)

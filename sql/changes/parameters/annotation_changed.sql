-- The annotation of a parameter or of the return value changed. For the return value, `param` is
-- NULL. Sources spell types differently, so only snapshots from the same source are compared.
-- rule: annotation_changed
WITH annotations AS (
    SELECT pair, subject, param, was.annotation AS old, now.annotation AS new
    FROM diff_params
    WHERE was.annotation <> now.annotation
    UNION ALL BY NAME
    SELECT pair, public_name, was.return_type AS old, now.return_type AS new
    FROM diff_definitions
    WHERE was.return_type <> now.return_type
)

SELECT
    pair, subject, public_name, 'info' AS severity, param, old, new,
    CASE WHEN param IS NULL THEN 'of the result' END AS note
FROM annotations
JOIN compared_pairs USING (pair)
WHERE is_same_source AND annotation_members(old) <> annotation_members(new)

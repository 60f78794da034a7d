-- The annotation of a parameter or of the return value changed. For the return value, `param` is
-- NULL. Sources spell types differently, so only snapshots from the same source are compared.
-- rule: annotation_changed
CREATE OR REPLACE MACRO annotation_changed(old_id, new_id) AS TABLE
WITH annotations AS (
    SELECT public_name, param, was.annotation AS old, now.annotation AS new
    FROM diff_params(old_id, new_id)
    WHERE was.annotation <> now.annotation
    UNION ALL
    SELECT public_name, NULL, was.return_type, now.return_type
    FROM diff_definitions(old_id, new_id)
    WHERE was.return_type <> now.return_type
)

SELECT
    public_name, 'info' AS severity, param, old, new,
    CASE WHEN param IS NULL THEN 'of the result' END AS note
FROM annotations
WHERE annotation_members(old) <> annotation_members(new)
    AND (SELECT count(DISTINCT source) = 1 FROM snapshots WHERE snapshot_id IN (old_id, new_id))

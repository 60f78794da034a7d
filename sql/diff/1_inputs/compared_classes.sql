-- The compared rows of `classes`.
-- grain: snapshot and class.
SELECT snapshot_key, full_name, module, mro, line, deprecated
FROM snapshot_classes
SEMI JOIN compared_snapshots USING (snapshot_key)
JOIN distinct_classes USING (row_key)

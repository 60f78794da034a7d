-- The compared rows of `variables`.
-- grain: snapshot and variable.
SELECT snapshot_key, full_name, module, owner, annotation, value, instance_of, line
FROM snapshot_variables
SEMI JOIN compared_snapshots USING (snapshot_key)
JOIN distinct_variables USING (row_key)

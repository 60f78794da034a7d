-- The compared rows of `cross_refs`.
-- grain: snapshot and imported name.
SELECT snapshot_key, module, module || '.' || name AS public_name, target, exported_by, is_own_use
FROM snapshot_cross_refs
SEMI JOIN compared_snapshots USING (snapshot_key)
JOIN distinct_cross_refs USING (row_key)

-- The compared rows of `callables`.
-- grain: snapshot and signature.
SELECT
    snapshot_key, full_name, module, kind, role, line, return_type, deprecated, is_async,
    is_abstract, wraps
FROM snapshot_callables
SEMI JOIN compared_snapshots USING (snapshot_key)
JOIN distinct_callables USING (row_key)

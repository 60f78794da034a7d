-- The compared rows of `deprecations`.
-- grain: snapshot and deprecated name or parameter.
SELECT snapshot_key, public_name, param, message, evidence, since, removal
FROM snapshot_deprecations
SEMI JOIN compared_snapshots USING (snapshot_key)
JOIN distinct_deprecations USING (row_key)

-- The compared rows of `uncertain_names`.
-- grain: snapshot and pattern.
SELECT snapshot_key, container, pattern, reason
FROM uncertain_names
JOIN compared_snapshots USING (snapshot_id)

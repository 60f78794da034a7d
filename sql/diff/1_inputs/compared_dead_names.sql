-- The compared rows of `dead_names`.
-- grain: snapshot and name.
SELECT snapshot_key, full_name, evidence, message
FROM dead_names
JOIN compared_snapshots USING (snapshot_id)

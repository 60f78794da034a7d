-- The compared rows of `modules`.
-- grain: snapshot and module.
SELECT snapshot_key, module, file, is_read, is_open
FROM modules
JOIN compared_snapshots USING (snapshot_id)

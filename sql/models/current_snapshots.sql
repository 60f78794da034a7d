-- The snapshot that represents each library in statistics: the newest one that contains default
-- values, or the newest of all if none does.
-- grain: library.
SELECT snapshot_id, library, version, source, origin, knows_defaults
FROM chosen_snapshots()

-- The snapshot that stands for each library in statistics: the newest that knows default values.
-- grain: library.
SELECT snapshot_id, library, version, source, origin, knows_defaults
FROM chosen_snapshots()

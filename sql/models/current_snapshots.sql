-- The snapshots that represent each library in statistics: those of the newest release that
-- contains default values, or of the newest of all if none does. A library has several if
-- distributions share its import name, or if its partial dumps add up.
-- release: snapshot_id
-- grain: snapshot.
SELECT snapshot_id, library, version, source, origin, knows_defaults, distribution
FROM snapshots
WHERE snapshot_id IN (SELECT unnest(own_ids) FROM chosen_snapshots())

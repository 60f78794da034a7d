-- Describes each `snapshot_id` that chosen_api, chosen_params and chosen_refs return,
-- which is a snapshot or a group of them. The `source` of a group lists all of its sources:
-- catalog+mypy.
-- grain: snapshot, or group of snapshots.
-- stored: Every statistic joins it.
SELECT DISTINCT counted_id AS snapshot_id, library, distribution, version, version_key, source
FROM snapshot_groups

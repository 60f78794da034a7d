-- Each snapshot, with what core/identity.py says of it. Versions are comparable only within one
-- library and `project`. A stub package is a project of its own, and `is_supplement` if the library
-- itself is loaded too. `released_at` is known if any snapshot of the release has it. `has_skipped`
-- is true if a part of the input could not be read.
-- grain: snapshot.
-- stored: Every selection of snapshots starts here.
SELECT
    snapshots.* EXCLUDE (released_at), snapshot_key, project, is_stub, is_supplement,
    min(released_at) OVER (
        PARTITION BY library, project, coalesce(version_key, snapshot_id)
    ) AS released_at,
    snapshot_id IN (
        SELECT snapshot_id FROM diagnostics WHERE severity = 'warning' AND snapshot_id IS NOT NULL
    ) AS has_skipped
FROM snapshots
JOIN snapshot_facts USING (snapshot_id)
JOIN (SELECT snapshot_id, snapshot_key FROM snapshot_keys) USING (snapshot_id)

-- The versioned snapshots of the library that a dotted name belongs to. If a release has several
-- snapshots, the one with the lowest `priority` is preferred.
-- grain: snapshot with a version.
CREATE OR REPLACE MACRO history_snapshots(for_name) AS TABLE
SELECT
    snapshot_id, library, version, version_key, is_complete,
    source_rank(source) AS priority
FROM snapshots
WHERE version IS NOT NULL AND library IN (split_part(for_name, '.', 1), 'stdlib')

-- The versioned snapshots of the library that a dotted name belongs to. If a release has several
-- snapshots, the one with the lowest `priority` is preferred. Versions are comparable only within
-- one `project`. Stubs are left out unless nothing else of the library is loaded.
-- grain: snapshot with a version.
CREATE OR REPLACE MACRO history_snapshots(for_name) AS TABLE
SELECT
    snapshot_id, library, project, version, version_key, is_complete,
    source_rank(source) AS priority, released_at
FROM snapshot_identity
WHERE version IS NOT NULL AND NOT is_supplement
    AND library IN (split_part(for_name, '.', 1), 'stdlib')

-- The snapshots that have a place in time, of the library that a dotted name belongs to.
-- `trust` is lowest for the source that a release is best known from.
-- grain: snapshot with a version.
CREATE OR REPLACE MACRO history_snapshots(for_name) AS TABLE
SELECT
    snapshot_id, library, version, version_key, is_complete,
    source_rank(source) AS trust
FROM snapshots
WHERE version IS NOT NULL AND library IN (split_part(for_name, '.', 1), 'stdlib')

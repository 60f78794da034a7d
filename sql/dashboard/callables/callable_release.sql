-- The library and the release that a callable's page shows. `version` is NULL for a dump without
-- one.
-- grain: call of this macro, or no row if no snapshot has the name.
CREATE OR REPLACE MACRO callable_release(
    for_name, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
SELECT
    choice AS library, version, label AS found_release, snapshot_id AS found_id,
    target AS found_target
FROM callable_snapshot(for_name, for_version, for_source, for_snapshot)
JOIN labelled_snapshots USING (snapshot_id)

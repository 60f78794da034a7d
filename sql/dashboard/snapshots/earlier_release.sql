-- The snapshot of the release before the selected one. It is from the same source, so that counts
-- are comparable.
-- grain: call of this macro. There is no row unless exactly one library is selected or loaded.
CREATE OR REPLACE MACRO earlier_release(
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
WITH chosen AS (
    SELECT library, project, source, version_key
    FROM chosen_snapshots(
        for_library := for_library, for_version := for_version, for_source := for_source,
        for_snapshot := for_snapshot
    )
    QUALIFY count(*) OVER () = 1
)

SELECT snapshot_id AS earlier
FROM snapshot_identity AS snapshots
JOIN chosen USING (library, project, source)
WHERE snapshots.version_key < chosen.version_key
ORDER BY snapshots.version_key DESC
LIMIT 1

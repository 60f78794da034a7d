-- The snapshots that best_known combines: the newest of each source, or all of a source's snapshots
-- if none has a version. `priority` is 1 for the snapshot that is consulted first.
-- grain: snapshot.
WITH newest AS (
    SELECT
        snapshot_id, library, version, version_key, source, origin, is_complete, loaded_at,
        project, is_supplement
    FROM snapshot_identity
    QUALIFY rank() OVER (
        PARTITION BY library, project, source ORDER BY version_key DESC NULLS LAST
    ) = 1
)

SELECT
    snapshot_id, library, project, is_complete, is_supplement,
    CASE WHEN is_supplement THEN project ELSE source END
        || ' ' || coalesce(version, '(' || origin || ')') AS label,
    row_number() OVER (
        PARTITION BY library
        ORDER BY
            is_supplement,
            version_key DESC NULLS LAST,
            source_rank(source),
            loaded_at DESC,
            snapshot_id
    ) AS priority
FROM newest

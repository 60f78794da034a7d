-- Internal. The pairs of snapshots that the `changes` table compares. Two snapshots from the same
-- source are preferred, as in `sigmart diff`.
-- grain: two consecutive loaded releases of one library and project.
WITH numbered AS (
    SELECT
        snapshot_id, library, project, distribution, version, version_key, source, loaded_at,
        released_at,
        dense_rank() OVER (PARTITION BY library, project ORDER BY version_key) AS number
    FROM snapshot_identity
    WHERE version IS NOT NULL AND NOT is_supplement
)

SELECT
    later.library, coalesce(later.distribution, earlier.distribution) AS distribution,
    earlier.version AS old_version, later.version AS new_version, later.released_at,
    earlier.snapshot_id AS old_id, later.snapshot_id AS new_id, later.project, later.version_key,
    earlier.released_at AS old_released_at
FROM numbered AS earlier
JOIN numbered AS later
    ON later.library = earlier.library AND later.project = earlier.project
    AND later.number = earlier.number + 1
QUALIFY row_number() OVER (
    PARTITION BY later.library, later.project, later.number
    ORDER BY
        earlier.source <> later.source, source_rank(earlier.source), source_rank(later.source),
        earlier.loaded_at DESC, later.loaded_at DESC, old_id, new_id
) = 1

-- The pairs of snapshots that the `changes` table compares. Two snapshots from the same
-- source are preferred, as in `sigmart diff`.
-- grain: two consecutive loaded releases of one library and project.
WITH numbered AS (
    SELECT snapshot_identity.*, ordinal, preference
    FROM (
        SELECT
            ordinal, unnest(snapshot_ids) AS snapshot_id,
            generate_subscripts(snapshot_ids, 1) AS preference
        FROM releases
    )
    JOIN snapshot_identity USING (snapshot_id)
)

SELECT
    later.library, coalesce(later.distribution, earlier.distribution) AS distribution,
    earlier.version AS old_version, later.version AS new_version, later.released_at,
    earlier.snapshot_id AS old_id, later.snapshot_id AS new_id, later.project, later.version_key,
    earlier.released_at AS old_released_at
FROM numbered AS earlier
JOIN numbered AS later
    ON later.library = earlier.library AND later.project = earlier.project
    AND later.ordinal = earlier.ordinal + 1
QUALIFY row_number() OVER (
    PARTITION BY later.library, later.project, later.ordinal
    ORDER BY earlier.source <> later.source, earlier.preference, later.preference
) = 1

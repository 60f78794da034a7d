-- The two snapshots to compare. A snapshot that is not given is chosen automatically. The first
-- choice is the two newest releases of the largest library, preferably with default values and from
-- the same source. The second choice is two different libraries, and the last is the two largest
-- snapshots.
-- grain: call of this macro. `old_id` and `new_id` are NULL unless both snapshots are of the same
-- library. `stored_old` is `old_id` if the `changes` table has the pair.
CREATE OR REPLACE MACRO snapshot_pair(
    for_library := NULL, for_old := NULL, for_new := NULL
) AS TABLE
WITH choices AS (
    SELECT
        snapshot_id, library, version, source, version_key, knows_defaults, size, project, is_stub,
        choice, label, place
    FROM labelled_snapshots
),

-- Only the first two libraries, with and without default values, can be chosen. Keeping just those
-- avoids a cross join of thousands of snapshots.
other_libraries AS (
    SELECT snapshot_id
    FROM (
        SELECT knows_defaults, arg_min(snapshot_id, place) AS snapshot_id, min(place) AS place
        FROM choices
        WHERE snapshot_id = coalesce(for_old, snapshot_id)
        GROUP BY library, knows_defaults
    )
    QUALIFY row_number() OVER (PARTITION BY knows_defaults ORDER BY place) <= 2
),

candidates AS (
    SELECT was, now FROM choices AS was JOIN choices AS now USING (library)
    UNION ALL
    SELECT was, now
    FROM choices AS was SEMI JOIN other_libraries USING (snapshot_id), choices AS now
),

pairs AS (
    SELECT
        was, now,
        was.library = now.library AND was.project = now.project AS is_one_library,
        is_one_library AND (was.version_key < now.version_key) IS true AS is_upgrade
    FROM candidates
    WHERE was.snapshot_id <> now.snapshot_id
        AND was.snapshot_id = coalesce(for_old, was.snapshot_id)
        AND now.snapshot_id = coalesce(for_new, now.snapshot_id)
        AND (for_library IS NULL OR for_new IS NOT NULL OR for_library IN (now.library, now.choice))
)

SELECT
    was.snapshot_id AS old, now.snapshot_id AS new,
    was.label AS old_label, now.label AS new_label, now.choice AS new_library,
    now.version AS new_version, now.source AS new_source,
    CASE WHEN is_one_library THEN was.snapshot_id END AS old_id,
    CASE WHEN is_one_library THEN now.snapshot_id END AS new_id,
    (
        SELECT min(old_id) FROM release_pairs
        WHERE old_id = was.snapshot_id AND new_id = now.snapshot_id
    ) AS stored_old,
    is_upgrade, was.knows_defaults AND now.knows_defaults AS knows_values
FROM pairs
ORDER BY
    was.is_stub OR now.is_stub, is_upgrade DESC, is_one_library,
    is_upgrade AND knows_values DESC,
    is_upgrade AND was.source = now.source DESC,
    CASE WHEN is_one_library AND NOT is_upgrade THEN least(was.size, now.size) ELSE 0 END DESC,
    knows_values DESC, now.place, was.place
LIMIT 1

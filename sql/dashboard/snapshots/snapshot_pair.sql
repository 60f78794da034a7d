-- The two snapshots to compare. A snapshot that is not given is chosen automatically. The first
-- choice is the two newest releases of the largest library, preferably with default values and from
-- the same source. The second choice is two different libraries, and the last is two inputs of
-- one library.
-- grain: call of this macro. `old_id` and `new_id` are NULL unless both snapshots are of the same
-- library. `stored_old` is `old_id` if the `changes` table has the pair.
CREATE OR REPLACE MACRO snapshot_pair(
    for_library := NULL, for_old := NULL, for_new := NULL
) AS TABLE
WITH now AS (
    SELECT
        *, bool_or(snapshot_id = for_old) OVER (PARTITION BY library, project) AS is_of_old,
        version_key > min(version_key) OVER (PARTITION BY library, project) AS has_earlier
    FROM labelled_snapshots
    ORDER BY
        snapshot_id = for_new DESC, snapshot_id = for_old, for_library IN (library, choice) DESC,
        is_stub, is_of_old DESC, has_earlier IS true DESC, knows_defaults DESC, place
    LIMIT 1
)

SELECT
    was.snapshot_id AS old, now.snapshot_id AS new, was.label || ' to ' || now.label AS pair_label,
    was.library = now.library AND was.project = now.project AS is_one_library,
    is_one_library AND (was.version_key < now.version_key) IS true AS is_upgrade,
    CASE WHEN is_one_library THEN was.snapshot_id END AS old_id,
    CASE WHEN is_one_library THEN now.snapshot_id END AS new_id,
    (
        SELECT min(old_id) FROM release_pairs
        WHERE old_id = was.snapshot_id AND new_id = now.snapshot_id
    ) AS stored_old
FROM now
JOIN labelled_snapshots AS was ON was.snapshot_id <> now.snapshot_id
WHERE was.snapshot_id = coalesce(for_old, was.snapshot_id)
ORDER BY
    was.is_stub, is_upgrade DESC, is_one_library, was.knows_defaults DESC,
    is_upgrade AND was.source = now.source DESC, was.place
LIMIT 1

-- The cross-references that statistics count, each with the module or class that contains its
-- target.
-- grain: name that refers to a definition elsewhere.
CREATE OR REPLACE MACRO chosen_refs(
    for_library, for_version, for_source, for_module, for_snapshot
) AS TABLE
WITH chosen AS (
    SELECT counted_id, unnest(own_ids) AS snapshot_id, generate_subscripts(own_ids, 1) AS priority
    FROM chosen_snapshots(
        for_library := for_library, for_version := for_version, for_source := for_source,
        for_snapshot := for_snapshot, needs := 'cross_refs'
    )
),

-- A module that is in several snapshots of a group counts once.
chosen_modules AS (
    SELECT counted_id, arg_min(snapshot_id, (is_read IS NOT true, priority)) AS snapshot_id, module
    FROM modules
    JOIN chosen USING (snapshot_id)
    WHERE for_module IS NULL OR is_under(module, for_module)
    GROUP BY counted_id, module
)

SELECT
    counted_id AS snapshot_id, module, name, target, exported_by,
    regexp_replace(target, '\.[^.]*$', '') AS target_module
FROM cross_refs
JOIN chosen_modules USING (snapshot_id, module)

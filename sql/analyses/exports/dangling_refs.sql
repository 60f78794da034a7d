-- Cross-references into the same library whose target is missing from the snapshot. `state` is 'not
-- found' if the target's module was read and all of its names are known. Otherwise it is 'not
-- read', because the input may be incomplete. `of_refs` counts all cross-references into the
-- library.
-- grain: library and module or class that should contain the targets.
-- needs: cross_refs
CREATE OR REPLACE MACRO dangling_refs(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL
) AS TABLE
WITH members AS (
    SELECT DISTINCT counted_id, unnest(own_ids) AS snapshot_id FROM snapshot_groups
),

known_modules AS (
    SELECT
        counted_id AS snapshot_id, module, bool_or(is_read) AS is_read,
        bool_or(is_read AND NOT is_open AND NOT is_package) AS has_all_names
    FROM modules
    JOIN members USING (snapshot_id)
    GROUP BY counted_id, module
),

internal_refs AS (
    SELECT
        snapshot_id, target, target_module,
        count(*) OVER (PARTITION BY snapshot_id) AS of_refs
    FROM chosen_refs(for_library, for_version, for_source, for_module, for_snapshot) AS chosen
    SEMI JOIN (SELECT snapshot_id, split_part(module, '.', 1) AS root FROM known_modules) AS roots
        ON roots.snapshot_id = chosen.snapshot_id AND root = split_part(target, '.', 1)
),

defined AS (
    SELECT snapshot_id, module AS target FROM modules
    UNION ALL
    SELECT snapshot_id, full_name FROM classes
    UNION ALL
    SELECT snapshot_id, full_name FROM callables
    UNION ALL
    SELECT snapshot_id, full_name FROM variables
    UNION ALL
    SELECT snapshot_id, module || '.' || name FROM cross_refs WHERE module || '.' || name <> target
),

counts AS (
    SELECT
        snapshot_id, target_module, of_refs,
        count(*) AS refs, list(DISTINCT target ORDER BY target)[:3] AS examples
    FROM internal_refs
    ANTI JOIN (
        SELECT counted_id AS snapshot_id, target FROM defined JOIN members USING (snapshot_id)
    ) USING (snapshot_id, target)
    -- Readers omit module attributes such as __version__, so these are not missing.
    ANTI JOIN (SELECT snapshot_id, module FROM known_modules WHERE is_read) AS read_modules
        ON read_modules.snapshot_id = internal_refs.snapshot_id
        AND read_modules.module = target_module
        AND ends_with(target, '__')
    GROUP BY snapshot_id, target_module, of_refs
)

SELECT
    library, version, source, target_module,
    CASE WHEN has_all_names THEN 'not found' ELSE 'not read' END AS state,
    refs, of_refs, examples, distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
LEFT JOIN known_modules ON known_modules.snapshot_id = counts.snapshot_id AND module = target_module
ORDER BY refs DESC, library, version_key, target_module

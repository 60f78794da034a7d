-- Private modules and module-level names that are proven to have been removed. The diff excludes
-- private names, but importing one that was removed still fails.
-- grain: dotted name of the old snapshot.
CREATE OR REPLACE MACRO removed_private_names(old_id, new_id) AS TABLE
WITH bound AS (
    SELECT snapshot_id, module, name FROM cross_refs
    UNION ALL SELECT snapshot_id, module, name FROM classes WHERE owner IS NULL
    UNION ALL SELECT snapshot_id, module, name FROM callables WHERE owner IS NULL
    UNION ALL SELECT snapshot_id, module, name FROM variables WHERE owner IS NULL
    UNION ALL SELECT snapshot_id, parent_name(module), split_part(module, '.', -1) FROM modules
),

removed AS (
    SELECT module, name FROM bound WHERE snapshot_id = old_id
    EXCEPT
    SELECT module, name FROM bound WHERE snapshot_id = new_id
)

SELECT removed.module || '.' || removed.name AS name
FROM removed
-- If the whole module was removed, only the module is reported.
JOIN modules AS container ON container.snapshot_id = new_id AND container.module = removed.module
JOIN snapshots AS whole ON whole.snapshot_id = new_id AND whole.is_complete
WHERE container.is_read AND NOT container.is_open
    -- Only source code lists names such as __version__, and an earlier sigmart left them out.
    AND (NOT ends_with(removed.name, '__') OR whole.source = 'source' AND EXISTS (
        FROM variables WHERE snapshot_id = new_id AND owner IS NULL AND ends_with(name, '__')
    ))
    AND removed.module || '.' || removed.name NOT IN (
        SELECT public_name FROM names WHERE snapshot_id = old_id
    )
    AND NOT EXISTS (
        FROM uncertain_names AS dynamic
        WHERE dynamic.snapshot_id = new_id AND reason IN ('run_time_name', 'run_time_attribute')
            AND dynamic.container = removed.module AND removed.name GLOB dynamic.pattern
    )

-- Modules and module-level names that were never public, and are provably gone. The diff leaves
-- them out, but an import of one fails all the same.
-- grain: dotted name of the old snapshot.
CREATE OR REPLACE MACRO lost_private_names(old_id, new_id) AS TABLE
WITH bound AS (
    SELECT snapshot_id, module, name FROM cross_refs
    UNION ALL SELECT snapshot_id, module, name FROM classes WHERE owner IS NULL
    UNION ALL SELECT snapshot_id, module, name FROM callables WHERE owner IS NULL
    UNION ALL SELECT snapshot_id, module, name FROM variables WHERE owner IS NULL
    UNION ALL SELECT snapshot_id, parent_name(module), split_part(module, '.', -1) FROM modules
),

gone AS (
    SELECT module, name FROM bound WHERE snapshot_id = old_id
    EXCEPT
    SELECT module, name FROM bound WHERE snapshot_id = new_id
)

SELECT gone.module || '.' || gone.name AS name
FROM gone
-- A module that is itself gone speaks for what it held.
JOIN modules AS holder ON holder.snapshot_id = new_id AND holder.module = gone.module
JOIN snapshots AS whole ON whole.snapshot_id = new_id AND whole.is_complete
WHERE holder.is_read AND NOT holder.is_open
    AND gone.module || '.' || gone.name NOT IN (SELECT public_name FROM names WHERE snapshot_id = old_id)
    AND NOT EXISTS (
        FROM run_time_names(new_id) AS made
        WHERE made.holder = gone.module AND gone.name GLOB made.pattern
    )

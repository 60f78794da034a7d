-- Where each change is defined. `listed` names a table with the columns of diff_changes,
-- `change_id`, and `located_in`, the snapshot to look in.
-- grain: change.
CREATE OR REPLACE MACRO change_places(listed, old_id, new_id) AS TABLE
WITH definitions AS (
    -- Prefer an implementation to its overloads, and a property's getter to its setter.
    SELECT
        snapshot_id, full_name AS defined_as, module, line,
        (role NOT IN ('def', 'implementation', 'getter'))::INTEGER AS rank
    FROM callables WHERE snapshot_id IN (old_id, new_id)
    UNION ALL
    SELECT snapshot_id, full_name, module, line, 0
    FROM classes WHERE snapshot_id IN (old_id, new_id)
    UNION ALL
    SELECT snapshot_id, full_name, module, line, 2
    FROM variables WHERE snapshot_id IN (old_id, new_id)
    UNION ALL
    SELECT snapshot_id, module, module, 1, 3
    FROM modules WHERE snapshot_id IN (old_id, new_id)
),

candidates AS (
    -- A parameter of a class is in its constructor. A name from another library is an import in
    -- the module that exports it.
    SELECT
        change_id, snapshot_id, unnest([1, 2, 3, 4]) AS choice,
        unnest([
            CASE WHEN change.param IS NOT NULL THEN known.full_name END,
            known.target, known.via_class, known.via_module
        ]) AS defined_as
    FROM query_table(listed) AS change
    JOIN names AS known ON known.snapshot_id = located_in AND known.public_name = change.name
    WHERE known.snapshot_id IN (old_id, new_id)
)

SELECT change_id, file, CASE WHEN choice < 4 AND file IS NOT NULL THEN line END AS line
FROM candidates
JOIN definitions USING (snapshot_id, defined_as)
-- As an inner join, DuckDB would do this one first, and pair each change with every module.
LEFT JOIN (FROM modules WHERE snapshot_id IN (old_id, new_id)) USING (snapshot_id, module)
QUALIFY row_number() OVER (PARTITION BY change_id ORDER BY choice, rank, line, module) = 1

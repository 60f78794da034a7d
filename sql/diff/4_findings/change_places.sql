-- Where each change is defined: in the old snapshot if the name is removed, and else in the new
-- one.
-- grain: change.
WITH definitions AS (
    -- Prefer an implementation to its overloads, and a property's getter to its setter.
    SELECT
        snapshot_key, full_name AS defined_as, module, line,
        (role NOT IN ('def', 'implementation', 'getter'))::INTEGER AS rank
    FROM compared_callables
    UNION ALL
    SELECT snapshot_key, full_name, module, line, 0 FROM compared_classes
    UNION ALL
    SELECT snapshot_key, full_name, module, line, 2 FROM compared_variables
    UNION ALL
    SELECT snapshot_key, module, module, 1, 3 FROM compared_modules
),

located AS (
    SELECT
        change_id, param, name AS public_name,
        CASE WHEN change = 'name_removed' THEN old_key ELSE new_key END AS snapshot_key
    FROM diff_changes
    JOIN compared_pairs USING (pair)
),

candidates AS (
    -- A parameter of a class is in its constructor. A name from another library is an import in
    -- the module that exports it.
    SELECT
        change_id, snapshot_key, unnest([1, 2, 3, 4]) AS choice,
        unnest([CASE WHEN param IS NOT NULL THEN full_name END, target, via_class, via_module])
            AS defined_as
    FROM located
    JOIN compared_names USING (snapshot_key, public_name)
)

SELECT change_id, file, CASE WHEN choice < 4 AND file IS NOT NULL THEN line END AS line
FROM candidates
JOIN definitions USING (snapshot_key, defined_as)
LEFT JOIN compared_modules USING (snapshot_key, module)
QUALIFY row_number() OVER (PARTITION BY change_id ORDER BY choice, rank, line, module) = 1

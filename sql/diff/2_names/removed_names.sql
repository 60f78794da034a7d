-- The names that no longer resolve, each with the module or class that should have it now. If a
-- whole class or module was removed, its members are not listed separately.
-- grain: pair and public name of its old snapshot.
WITH instances AS (
    SELECT
        variable.snapshot_key, variable.full_name, made_from.full_name AS class_name
    FROM compared_variables AS variable
    JOIN compared_classes AS made_from
        ON made_from.snapshot_key = variable.snapshot_key AND made_from.full_name = instance_of
)

SELECT
    pair, old_key, new_key, was.public_name, was.preferred_name, was.via_module, was.via_class,
    was.old_kind, was.old_target, split_part(was.public_name, '.', -1) AS name,
    CASE
        WHEN was.parent_name = was.via_module
            AND (parent.new_kind IS DISTINCT FROM 'module') THEN was.via_module
        WHEN parent.via_class IS NULL AND parent.new_kind = 'variable' THEN class_name
        ELSE coalesce(parent.new_target, was.parent_name)
    END AS container
FROM (SELECT *, parent_name(public_name) AS parent_name FROM diff_names WHERE new_name IS NULL)
    AS was
JOIN compared_pairs USING (pair)
LEFT JOIN (SELECT *, public_name AS parent_name FROM diff_names) AS parent USING (pair, parent_name)
LEFT JOIN instances
    ON instances.snapshot_key = new_key AND instances.full_name = parent.new_target
-- Skip members whose container changed kind, or has an unknown target or class.
WHERE container IS NOT NULL AND CASE
    -- A catalog has modules only as prefixes of its names.
    WHEN newer.source = 'catalog' AND was.old_kind = 'module' THEN false
    WHEN newer.source = 'catalog' AND parent.old_kind = 'module' THEN true
    ELSE parent.public_name IS NULL OR parent.new_kind = parent.old_kind
END

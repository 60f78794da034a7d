-- Names that are public only because a module imported something private for its own use: either a
-- private module, or an object from a private part of another package.
-- grain: snapshot and name at module level.
WITH imports AS (
    SELECT
        snapshot_key, module, public_name, target, exported_by,
        split_part(target, '._', 1) AS public_parent
    FROM compared_cross_refs
    WHERE exported_by IN ('private_module', 'package') AND contains(target, '._')
),

own_modules AS (SELECT snapshot_key, module AS target, true AS is_module FROM compared_modules),

-- A module that defines no callables exists to re-export what it imports.
defining_modules AS (SELECT DISTINCT snapshot_key, module, true AS defines FROM compared_callables)

SELECT snapshot_key, public_name
FROM imports
LEFT JOIN own_modules USING (snapshot_key, target)
LEFT JOIN defining_modules USING (snapshot_key, module)
WHERE CASE
    WHEN is_module THEN public_parent <> module
    WHEN is_under(public_parent, module) THEN false
    WHEN exported_by = 'package' THEN NOT is_under(module, public_parent)
    ELSE public_parent <> parent_name(module) AND defines
END

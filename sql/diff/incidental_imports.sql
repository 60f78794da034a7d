-- Names that are public only because a module imported something private for its own use: either a
-- private module, or an object from a private part of another package.
-- grain: name at module level.
CREATE OR REPLACE MACRO incidental_imports(for_snapshot) AS TABLE
WITH imports AS (
    SELECT
        module, module || '.' || name AS public_name, target, exported_by,
        split_part(target, '._', 1) AS public_parent
    FROM cross_refs
    WHERE snapshot_id = for_snapshot AND exported_by IN ('private_module', 'package')
        AND contains(target, '._')
),

own_modules AS (SELECT module FROM modules WHERE snapshot_id = for_snapshot),

-- A module that defines no callables exists to re-export what it imports.
defining_modules AS (SELECT DISTINCT module FROM callables WHERE snapshot_id = for_snapshot)

SELECT public_name
FROM imports
WHERE CASE
    WHEN target IN (SELECT module FROM own_modules) THEN public_parent <> module
    WHEN is_under(public_parent, module) THEN false
    WHEN exported_by = 'package' THEN NOT is_under(module, public_parent)
    ELSE public_parent <> parent_name(module) AND module IN (SELECT module FROM defining_modules)
END

-- The rows of `names`, and the names that one partial snapshot exports and another
-- defines, for which `is_linked` is true. `snapshot_id` is the snapshot that has the definition.
-- grain: snapshot and public name.
SELECT *, false AS is_linked FROM names
UNION ALL BY NAME
SELECT DISTINCT
    snapshot_id, library, version, source, public_name, public_name AS preferred_name, module,
    full_name, full_name AS target, is_inherited, false AS is_primary, true AS is_linked,
    CASE WHEN callable_kind = 'class' THEN 'class' ELSE 'callable' END AS kind
FROM linked_api
ANTI JOIN names USING (snapshot_id, public_name)

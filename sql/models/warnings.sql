-- Each deprecation or future warning that a public callable can give, from its own code, from a
-- decorator, or through two levels of helpers. Only wheels and source code have any.
-- release: snapshot_id
-- grain: snapshot, public name, warning and way to get it.
-- column snapshot_id: The snapshot.
-- column library: Top-level import name, such as sklearn.
-- column version: Version of the release. NULL if unknown.
-- column public_name: A public name of the callable or class.
-- column param: The parameter or keyword that it is about. NULL if none.
-- column trigger: What a call does to get it: call, passed (it passes param), value (it passes one
-- of values) or omitted (it leaves param out).
-- column values: The values of param that give it, as canonical Python. NULL unless known.
-- column condition: What else must hold, in the library's own code, where the word unknown stands
-- for a part that is no plain test. NULL if nothing.
-- column category: The class of the warning, such as FutureWarning. NULL if unknown.
-- column message: The message. A part that is computed at run time is in braces.
-- column since: Version that deprecated it. NULL if not stated.
-- column removal: Version that is to remove it. NULL if not stated.
-- column replacement: What to use instead. NULL if not stated.
-- column helper: The function that gives it, if that is another. For a class, it may be a method.
-- column is_primary: True for one public name of each definition.
-- column is_exported: Whether users reach the name from the library's entry points.
SELECT
    snapshot_id, library, version, public_name, param, trigger, "values", condition, category,
    replace(message, '{class}', split_part(class_name, '.', -1)) AS message,
    since, removal, replacement, helper, is_primary, is_exported
FROM warned_definitions
JOIN (
    SELECT
        snapshot_id, public_name, is_primary, is_exported,
        CASE WHEN kind = 'class' THEN target ELSE coalesce(via_class, '{class}') END AS class_name,
        unnest([full_name, nullif(target, full_name)]) AS full_name
    FROM names
) USING (snapshot_id, full_name)
WHERE NOT is_error

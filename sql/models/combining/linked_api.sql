-- Rows like those of `api` for the names that one partial snapshot exports and another
-- defines. `snapshot_id` is the snapshot that has the definition.
-- grain: group of snapshots, public name and parameter of a signature.
-- stored: `show` and merged_api both read it.
-- members: group_members
WITH members AS (
    SELECT counted_id, snapshot_id, priority FROM group_members
    WHERE NOT is_stub
    QUALIFY count(*) OVER (PARTITION BY counted_id) > 1
),

exports AS (
    SELECT DISTINCT counted_id, public_name, target
    FROM names
    JOIN members USING (snapshot_id)
    WHERE kind IS NULL
),

definitions AS MATERIALIZED (
    SELECT
        counted_id, snapshot_id, snapshot_keys.library, version, source, full_name, name, module,
        owner, signature_key, first_callable
    FROM snapshot_callables
    JOIN snapshot_keys USING (snapshot_key)
    JOIN distinct_callables USING (row_key)
    JOIN members USING (snapshot_id)
    WHERE ordinal = 0
    QUALIFY priority = min(priority) OVER (PARTITION BY counted_id, full_name)
),

ancestors AS (
    SELECT counted_id, public_name, unnest(mro) AS owner, generate_subscripts(mro, 1) AS depth
    FROM classes
    JOIN members USING (snapshot_id)
    JOIN exports USING (counted_id)
    WHERE full_name = target
),

links AS (
    SELECT DISTINCT counted_id, public_name, full_name, false AS is_class, false AS is_inherited
    FROM exports
    JOIN definitions USING (counted_id)
    WHERE full_name = target
    UNION ALL
    SELECT
        counted_id,
        CASE
            WHEN name IN ('__init__', '__new__') THEN public_name ELSE public_name || '.' || name
        END AS linked_name,
        full_name, name IN ('__init__', '__new__'), depth > 1
    FROM ancestors
    JOIN definitions USING (counted_id, owner)
    WHERE NOT starts_with(name, '_') OR name LIKE '\_\_%\_\_' ESCAPE '\'
    QUALIFY row_number() OVER (PARTITION BY counted_id, linked_name ORDER BY depth, name) = 1
)

SELECT
    counted_id, snapshot_id, library, version, source, public_name, full_name, module,
    snapshot_id || ':' || (first_callable + ordinal) AS callable_id, is_inherited, overload,
    CASE WHEN is_class THEN 'class' ELSE callable_kind END AS callable_kind,
    param, kind, annotation, has_default, value, value_type, number, effective,
    effective_when, declared_by, caller_position AS position
FROM links
JOIN definitions USING (counted_id, full_name)
JOIN signature_params USING (signature_key)
WHERE overload IS NOT NULL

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
    SELECT counted_id, callables.*
    FROM callables
    JOIN members USING (snapshot_id)
    WHERE role NOT IN ('setter', 'deleter')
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
),

named_signatures AS (
    SELECT DISTINCT callable_id FROM params
    SEMI JOIN members USING (snapshot_id)
    WHERE NOT is_receiver AND coalesce(kind, '') NOT IN ('var_positional', 'var_keyword')
),

-- As in `api`, an implementation replaces its overloads unless it takes only *args and **kwargs.
signatures AS (
    SELECT
        counted_id, snapshot_id, library, version, source, callable_id, full_name, module, ordinal,
        kind AS defined_kind,
        CASE
            WHEN role = 'overload' THEN 2
            WHEN callable_id IN (FROM named_signatures) THEN 1
            ELSE 3
        END AS preference
    FROM definitions
    QUALIFY preference = min(preference) OVER (PARTITION BY counted_id, full_name)
),

parameters AS (
    SELECT
        callable_id, name AS param, kind, annotation, has_default, value, value_type, number,
        effective,
        (row_number() OVER (PARTITION BY callable_id ORDER BY position) - 1)::INTEGER AS position
    FROM params
    SEMI JOIN members USING (snapshot_id)
    LEFT JOIN defaults USING (callable_id, position)
    WHERE NOT is_receiver
)

SELECT
    counted_id, snapshot_id, library, version, source, public_name, full_name, module, callable_id,
    is_inherited,
    (dense_rank() OVER (PARTITION BY counted_id, public_name ORDER BY ordinal) - 1)::INTEGER
        AS overload,
    CASE WHEN is_class THEN 'class' ELSE defined_kind END AS callable_kind,
    parameters.* EXCLUDE (callable_id)
FROM links
JOIN signatures USING (counted_id, full_name)
LEFT JOIN parameters USING (callable_id)

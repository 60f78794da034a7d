-- A default has a type that its annotation does not allow. If any part of the annotation cannot be
-- interpreted, such as an alias or a protocol, the annotation is assumed to allow every value.
-- rule: default_not_allowed
-- why: Type checkers reject a caller who passes the default explicitly, and they rely on a type
-- that is wrong.
-- remedy: Widen the annotation, or change the default.
WITH builtin_types (type_name, allows) AS (
    VALUES
        ('None', ['none']),
        ('bool', ['bool']),
        ('int', ['int', 'bool']),
        ('float', ['float', 'int', 'bool']),
        ('complex', ['complex', 'float', 'int', 'bool']),
        ('str', ['str']),
        ('bytes', ['bytes']),
        ('tuple', ['tuple']),
        ('list', ['list']),
        ('dict', ['dict']),
        ('set', ['set']),
        ('frozenset', []),
        ('type', []),
        ('Callable', []),
        ('Literal', []),
        ('Mapping', ['dict']),
        ('Sequence', ['str', 'bytes', 'tuple', 'list']),
        ('Iterable', ['str', 'bytes', 'tuple', 'list', 'dict', 'set'])
),

own_classes AS (
    -- A literal is never an instance of a library class, except a Protocol or a TypedDict.
    SELECT name AS type_name, []::VARCHAR[] AS allows
    FROM classes
    ANTI JOIN (SELECT name FROM variables WHERE snapshot_id = id AND owner IS NULL) USING (name)
    ANTI JOIN (
        SELECT name FROM cross_refs
        WHERE snapshot_id = id
            AND NOT (is_under(target, library) AND ends_with(target, '.' || name))
    ) USING (name)
    WHERE snapshot_id = id AND name NOT IN (SELECT type_name FROM builtin_types)
    GROUP BY name
    HAVING NOT bool_or(regexp_matches(array_to_string(mro || bases, ' '), 'Protocol|TypedDict'))
),

members AS (
    SELECT
        name, param, callable_id, annotation, value, value_type, module,
        -- The members of the union, without their type arguments.
        unnest(string_split(
            regexp_replace(annotation, '\[([^][]|\[([^][]|\[[^][]*\])*\])*\]', '', 'g'), ' | '
        )) AS member
    FROM audited_params
    WHERE value_type IN ('none', 'bool', 'int', 'float', 'str', 'bytes', 'tuple', 'list', 'dict')
),

known_types AS (
    FROM builtin_types
    UNION ALL
    FROM own_classes
)

SELECT
    'info' AS severity,
    name, param, callable_id,
    'annotated ' || annotation || ', but the default is ' || value AS evidence,
    -- `x: int = None` was once allowed, and is common in older code.
    CASE
        WHEN value_type = 'none' THEN audit_weights().disallowed_none
        ELSE audit_weights().disallowed_value
    END AS weight
FROM members
LEFT JOIN known_types
    ON type_name = regexp_replace(member, '^(typing|collections\.abc|builtins)\.', '')
GROUP BY name, param, callable_id, annotation, value, value_type
HAVING NOT bool_or(
    allows IS NULL
    OR list_contains(allows, value_type)
    OR (type_name = 'Literal' AND contains(replace(annotation, '"', ''''), value))
)

-- What the rules compare of each callable, class and variable, apart from its parameters.
-- grain: snapshot and definition.
WITH definitions AS (
    SELECT
        snapshot_key, full_name, min(kind) AS kind,
        min(deprecated) FILTER (role <> 'setter') AS deprecated,
        min(deprecated) FILTER (role = 'setter') AS setter_deprecated,
        bool_or(role = 'setter') AS has_setter,
        CASE WHEN min(return_type) = max(return_type) THEN min(return_type) END AS return_type,
        NULL AS value,
        CASE
            WHEN count(is_async) = count(*) AND min(is_async) = max(is_async) THEN min(is_async)
        END AS is_async,
        bool_or(is_abstract) AS is_abstract
    FROM compared_callables
    WHERE role <> 'deleter'
    GROUP BY snapshot_key, full_name
    UNION ALL
    SELECT snapshot_key, full_name, 'class', deprecated, NULL, false, NULL, NULL, NULL, NULL
    FROM compared_classes
    UNION ALL
    SELECT snapshot_key, full_name, 'variable', NULL, NULL, false, NULL, value, NULL, NULL
    FROM compared_variables
)

SELECT
    snapshot_key, full_name,
    {
        kind: kind, deprecated: deprecated, has_setter: has_setter, return_type: return_type,
        value: value, is_async: is_async, is_abstract: is_abstract,
        setter_deprecated: setter_deprecated
    } AS facts
FROM definitions
QUALIFY row_number() OVER (PARTITION BY snapshot_key, full_name ORDER BY kind, deprecated) = 1

-- The rows of counted_params for one snapshot, or for the current releases if it is NULL. If
-- overloads differ, the first one that shows a default is used. `has_default` is NULL for *args and
-- **kwargs, which are neither required nor have a default.
-- grain: library, callable and parameter name.
CREATE OR REPLACE MACRO counted_params_of(for_snapshot) AS TABLE
SELECT
    origin_id AS snapshot_id, library, version, source, module, public_name, param, kind,
    annotation, CASE WHEN coalesce(kind, '') NOT LIKE 'var%' THEN has_default END AS has_default,
    value, value_type, number, effective
FROM chosen_api(NULL, NULL, NULL, NULL, for_snapshot, 'values')
WHERE is_counted AND param IS NOT NULL

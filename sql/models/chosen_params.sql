-- The parameters that statistics count. Each named parameter counts once per callable, and *args
-- and **kwargs are excluded.
-- grain: snapshot, callable and parameter name.
CREATE OR REPLACE MACRO chosen_params(
    for_library, for_version, for_source, for_module, for_snapshot, needs
) AS TABLE
SELECT
    snapshot_id, origin_id, module, public_name, param, kind, annotation, has_default,
    value, value_type, number, effective, match,
    CASE
        WHEN NOT has_default THEN 'no default'
        WHEN value IS NULL THEN 'value unknown'
        WHEN value = 'None' THEN 'None'
        ELSE 'value'
    END AS state
FROM chosen_api(for_library, for_version, for_source, for_module, for_snapshot, needs)
WHERE is_counted
    AND param IS NOT NULL
    AND coalesce(kind, '') NOT IN ('var_positional', 'var_keyword')

-- The callables that take one parameter name, or give it one default.
-- grain: library and callable.
CREATE OR REPLACE MACRO param_callables(
    for_param,
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, for_value := NULL
) AS TABLE
SELECT library, version, source, public_name, kind, annotation, state, value, effective, module
FROM chosen_params(for_library, for_version, for_source, for_module, for_snapshot, 'values')
JOIN snapshots USING (snapshot_id)
WHERE param = for_param AND (for_value IS NULL OR value = for_value::VARCHAR)
ORDER BY library, version_key, public_name

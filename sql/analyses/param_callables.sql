-- The callables that take one parameter name, or give it one default.
-- grain: library and callable. `shared_with` lists other classes that have the same constructor.
CREATE OR REPLACE MACRO param_callables(
    for_param,
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, for_value := NULL
) AS TABLE
WITH uses AS (
    SELECT
        snapshot_id, public_name, kind, annotation, state, value, effective, module,
        coalesce(value = for_value::VARCHAR, false) AS is_exact,
        -- People write 1e-5 for 1e-05, and a shell takes the quotes from 'mean'.
        number = try_cast(for_value AS DOUBLE) OR value = concat('''', for_value, '''')
            OR value IS NULL AND state = for_value::VARCHAR AS is_meant
    FROM chosen_params(for_library, for_version, for_source, for_module, for_snapshot, 'values')
    WHERE param = for_param
)

SELECT
    library, version, source, public_name, kind, annotation, state, value, effective, module,
    shared_with
FROM uses
JOIN snapshots USING (snapshot_id)
LEFT JOIN shared_constructors USING (snapshot_id, public_name)
-- The stored spelling wins, so that 1 and 1.0 give the counts that param_defaults has for them.
QUALIFY for_value IS NULL
    OR CASE WHEN bool_or(is_exact) OVER (PARTITION BY snapshot_id) THEN is_exact ELSE is_meant END
ORDER BY library, version_key, public_name

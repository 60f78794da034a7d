-- The callables that take a given parameter, optionally only those with a given default.
-- grain: library and callable. `shared_with` lists other classes that have the same constructor.
-- `match` says how the callable was linked across partial dumps or to stubs: by name, or inferred.
CREATE OR REPLACE MACRO param_callables(
    for_param,
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, for_value := NULL,
    for_subclass_of := NULL, api_only := true, by_effective := false, merge_numbers := true
) AS TABLE
WITH uses AS (
    SELECT
        snapshot_id, origin_id, public_name, kind, annotation, state, value, effective, module,
        match,
        coalesce(value = for_value::VARCHAR, false) AS is_exact,
        -- Accept 1e-5 for 1e-05, and mean for 'mean' because a shell removes the quotes.
        number = try_cast(for_value AS DOUBLE) OR value = concat('''', for_value, '''')
            OR value IS NULL AND state = for_value::VARCHAR AS is_equivalent
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only,
        by_effective := by_effective, merge_numbers := merge_numbers
    )
    WHERE param = for_param
)

SELECT
    library, version, source, public_name, kind, annotation, state, value, effective, module,
    shared_with, distribution, match
FROM uses
JOIN counted_releases USING (snapshot_id)
LEFT JOIN (
    SELECT snapshot_id AS origin_id, public_name, shared_with FROM shared_constructors
) USING (origin_id, public_name)
-- Prefer an exact match, so that the counts are the same as in param_defaults.
QUALIFY for_value IS NULL
    OR CASE
        WHEN bool_or(is_exact) OVER (PARTITION BY snapshot_id) THEN is_exact
        ELSE is_equivalent
    END
ORDER BY library, version_key, public_name

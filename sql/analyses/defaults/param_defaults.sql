-- How often each default is used for one parameter name. `by_effective` counts the value that
-- really applies instead of the written one, and `merge_numbers` counts 1 and 1.0 together.
-- grain: library and default; "no default" and "value unknown" have their own rows. `share`
-- is a fraction of the callables that take the parameter.
CREATE OR REPLACE MACRO param_defaults(
    for_param,
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL,
    for_subclass_of := NULL, api_only := true, by_effective := false, merge_numbers := true
) AS TABLE
WITH counts AS (
    SELECT snapshot_id, state, value, min(number) AS number, count(*) AS callables
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only,
        by_effective := by_effective, merge_numbers := merge_numbers
    )
    WHERE param = for_param
    GROUP BY snapshot_id, state, value
)

SELECT
    library, version, source, state, value, number, callables,
    (sum(callables) OVER (PARTITION BY snapshot_id))::BIGINT AS of_callables,
    callables / of_callables AS share, distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
ORDER BY library, version_key, callables DESC, value, state

-- The parameter names that the most public callables take.
-- grain: library and parameter name. `share` is the fraction of all public callables that take it.
CREATE OR REPLACE MACRO commonest_params(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL,
    for_subclass_of := NULL, api_only := true
) AS TABLE
WITH uses AS (
    SELECT
        snapshot_id,
        param,
        count(*) AS callables,
        count(*) FILTER (state = 'no default') AS required,
        count(*) FILTER (state = 'None') AS default_none,
        count(*) FILTER (state = 'value') AS default_other,
        count(*) FILTER (state = 'value unknown') AS value_unknown
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    GROUP BY snapshot_id, param
),

totals AS (
    SELECT snapshot_id, count(*) AS of_callables
    FROM chosen_api(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    WHERE overload = 0 AND coalesce(position, 0) = 0
    GROUP BY snapshot_id
)

SELECT
    library, version, source, param, callables, of_callables,
    callables / of_callables AS share,
    required, default_none, default_other, value_unknown, distribution
FROM uses
JOIN totals USING (snapshot_id)
JOIN counted_releases USING (snapshot_id)
ORDER BY callables DESC, library, version_key, param

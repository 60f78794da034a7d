-- The range of the numbers that are written as defaults. The median is always a value that is in
-- use.
-- grain: library and parameter name. `with_number` counts the callables whose default is a number
-- other than nan. `of_callables` counts all callables that take the parameter.
-- needs: values
CREATE OR REPLACE MACRO numeric_ranges(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, for_param := NULL,
    for_subclass_of := NULL, api_only := true, by_effective := false
) AS TABLE
WITH numbers AS (
    SELECT snapshot_id, param, CASE WHEN NOT isnan(number) THEN number END AS number
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only,
        by_effective := by_effective
    )
    WHERE for_param IS NULL OR param = for_param
),

ranges AS (
    SELECT
        snapshot_id,
        param,
        count(number) AS with_number,
        count(*) AS of_callables,
        count(DISTINCT number) AS different_values,
        min(number) AS minimum,
        quantile_disc(number, 0.5) AS median,
        max(number) AS maximum
    FROM numbers
    GROUP BY snapshot_id, param
)

SELECT
    library, version, source, param, with_number, of_callables, different_values,
    minimum, median, maximum, distribution
FROM ranges
JOIN counted_releases USING (snapshot_id)
WHERE with_number > 0
ORDER BY with_number DESC, library, version_key, param

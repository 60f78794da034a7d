-- Parameter names whose default differs between the callables of one library.
-- grain: library and parameter name. Only known values other than None are counted.
-- needs: values
CREATE OR REPLACE MACRO conflicting_defaults(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL,
    for_subclass_of := NULL, api_only := true, by_effective := false, merge_numbers := true
) AS TABLE
WITH value_counts AS (
    SELECT snapshot_id, param, value, count(*) AS uses
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only,
        by_effective := by_effective, merge_numbers := merge_numbers
    )
    WHERE state = 'value'
    GROUP BY snapshot_id, param, value
    QUALIFY count(*) OVER (PARTITION BY snapshot_id, param) > 1
),

conflicts AS (
    SELECT
        snapshot_id,
        param,
        sum(uses)::BIGINT AS callables,
        count(*) AS different_values,
        list(value || ' (' || uses || ')' ORDER BY uses DESC, value)[:4] AS commonest
    FROM value_counts
    GROUP BY snapshot_id, param
)

SELECT library, version, source, param, callables, different_values, commonest, distribution
FROM conflicts
JOIN counted_releases USING (snapshot_id)
ORDER BY different_values DESC, library, version_key, param

-- The number of callables with each parameter count. *args and **kwargs count as one parameter
-- each.
-- grain: library and parameter count. If there are several overloads, the longest is used. `share`
-- is a fraction of all public callables.
CREATE OR REPLACE MACRO signature_lengths(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL,
    for_subclass_of := NULL, api_only := true
) AS TABLE
WITH lengths AS (
    SELECT snapshot_id, coalesce(max(position) FILTER (declared_by = 'signature') + 1, 0) AS params
    FROM chosen_api(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    GROUP BY snapshot_id, public_name
),

counts AS (
    SELECT snapshot_id, params, count(*) AS callables
    FROM lengths
    GROUP BY snapshot_id, params
)

SELECT
    library, version, source, params, callables,
    (sum(callables) OVER (PARTITION BY snapshot_id))::BIGINT AS of_callables,
    callables / of_callables AS share, distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
ORDER BY library, version_key, params

-- The callables with the most parameters. *args and **kwargs count as one parameter each.
-- grain: library and callable. If there are several overloads, the longest is used.
CREATE OR REPLACE MACRO longest_signatures(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL,
    for_subclass_of := NULL, api_only := true
) AS TABLE
WITH lengths AS (
    SELECT
        snapshot_id, public_name,
        coalesce(max(position) FILTER (declared_by = 'signature') + 1, 0) AS params
    FROM chosen_api(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    GROUP BY snapshot_id, public_name
)

SELECT library, version, source, public_name, params, distribution
FROM lengths
JOIN counted_releases USING (snapshot_id)
ORDER BY params DESC, library, version_key, public_name

-- The parameter names, in any release, that contain the search text. Exact matches come first.
-- grain: library and parameter name. `callables` take it in `version`, the newest release with it.
CREATE OR REPLACE MACRO param_search(for_q) AS TABLE
SELECT library, distribution, version, param, callables, search_rank(param, for_q) AS exactness
FROM (
    SELECT snapshot_id, param, count(*) AS callables
    FROM chosen_params(NULL, 'all', NULL, NULL, NULL, 'values')
    WHERE regexp_matches(param, search_pattern(for_q), 'i')
    GROUP BY snapshot_id, param
)
JOIN (
    SELECT counted_id AS snapshot_id, library, project, distribution, version, version_key
    FROM chosen_snapshots(for_version := 'all')
) USING (snapshot_id)
QUALIFY row_number() OVER (PARTITION BY library, project, param ORDER BY version_key DESC) = 1
ORDER BY exactness, callables DESC, param, library

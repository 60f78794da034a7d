-- The rows of commonest_params, with the change since an earlier snapshot if one is given.
-- grain: library and parameter name. Shares are of all public callables.
CREATE OR REPLACE MACRO param_ranking(
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL,
    for_earlier := NULL
) AS TABLE
WITH was AS (
    SELECT param, callables, share
    FROM commonest_params(for_snapshot := for_earlier)
    WHERE for_earlier IS NOT NULL
)

SELECT
    library, version, source, param, now.callables, of_callables, now.share,
    (SELECT version FROM snapshots WHERE snapshot_id = for_earlier) AS compared_with,
    CASE WHEN for_earlier IS NOT NULL THEN now.callables - coalesce(was.callables, 0) END
        AS callables_change,
    CASE WHEN for_earlier IS NOT NULL THEN now.share - coalesce(was.share, 0) END AS share_change,
    required, default_none, default_other, value_unknown, distribution
FROM commonest_params(
    for_library := for_library, for_version := for_version, for_source := for_source,
    for_snapshot := for_snapshot
) AS now
LEFT JOIN was USING (param)
ORDER BY now.callables DESC, library, param

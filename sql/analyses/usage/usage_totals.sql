-- How many of a library's optional parameters the scanned projects pass.
-- grain: library. `share_set` is the fraction of optional arguments that are passed, among those
-- for which this is known. `share_default` is the fraction of the passed arguments that equal the
-- default.
CREATE OR REPLACE MACRO usage_totals(
    for_library := NULL, for_version := NULL, for_project := NULL
) AS TABLE
WITH coverage AS (
    SELECT library, min(version) AS version, count(*) AS projects
    FROM chosen_scans(for_library, for_version, for_project)
    GROUP BY library
),

called AS (
    SELECT library, sum(calls) AS calls, count(*) AS callables
    FROM callable_usage(for_library, for_version, for_project)
    GROUP BY library
),

settings AS (
    SELECT
        library,
        sum(times_set) / nullif(sum(times_set + left_out), 0) AS share_set,
        sum(set_to_default) / nullif(sum(times_set), 0) AS share_default,
        count(*) FILTER (left_out = calls) AS untouched
    FROM param_usage(for_library, for_version, for_project)
    GROUP BY library
)

SELECT
    library, version, projects, coalesce(calls, 0)::BIGINT AS calls,
    coalesce(callables, 0) AS callables, share_set, share_default,
    coalesce(untouched, 0) AS untouched
FROM coverage
LEFT JOIN called USING (library)
LEFT JOIN settings USING (library)
ORDER BY library

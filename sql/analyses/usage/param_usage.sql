-- How often the scanned projects pass each optional parameter, and how often they pass its default
-- value.
-- grain: callable and optional parameter. `share_set` excludes calls for which it is unknown
-- whether the parameter is passed.
CREATE OR REPLACE MACRO param_usage(
    for_library := NULL, for_version := NULL, for_project := NULL
) AS TABLE
SELECT
    library, version, name, param, min(default_value) AS default_value,
    count(*) AS calls,
    count(*) FILTER (state = 'set') AS times_set,
    count(*) FILTER (is_default) AS set_to_default,
    count(*) FILTER (state = 'left out') AS left_out,
    count(*) FILTER (state = 'unknown') AS unknown,
    times_set / nullif(times_set + left_out, 0) AS share_set
FROM call_settings(for_library, for_version, for_project)
WHERE is_optional
GROUP BY library, version, name, param
ORDER BY times_set DESC, calls DESC, name, param

-- The values that the scanned projects pass for each optional parameter.
-- grain: callable, parameter and value. `value` is NULL if it is computed at run time, or is a
-- string that was not stored. `share` is a fraction of the calls that pass the parameter.
CREATE OR REPLACE MACRO values_passed(
    for_library := NULL, for_version := NULL, for_project := NULL
) AS TABLE
SELECT
    library, version, name, param, value, bool_or(is_default) AS is_default,
    count(*) AS calls,
    count(DISTINCT project) AS projects,
    calls / sum(calls) OVER (PARTITION BY name, param) AS share
FROM call_settings(for_library, for_version, for_project)
WHERE is_optional AND state = 'set'
GROUP BY library, version, name, param, value
ORDER BY calls DESC, name, param, value

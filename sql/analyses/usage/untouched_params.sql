-- The optional parameters that the scanned projects never pass, for the callables that they call.
-- grain: callable and parameter. A parameter that a * or ** argument may pass is excluded.
CREATE OR REPLACE MACRO untouched_params(
    for_library := NULL, for_version := NULL, for_project := NULL
) AS TABLE
SELECT library, version, name, param, default_value, calls
FROM param_usage(for_library, for_version, for_project)
WHERE left_out = calls
ORDER BY calls DESC, name, param

-- The optional parameters that no call in the scanned projects sets, of callables that are called.
-- grain: callable and parameter. One that a * or ** may pass is not proven untouched, so is left out.
CREATE OR REPLACE MACRO untouched_params(for_library := NULL, for_version := NULL, for_project := NULL) AS TABLE
SELECT library, version, name, param, default_value, calls
FROM param_usage(for_library, for_version, for_project)
WHERE left_out = calls
ORDER BY calls DESC, name, param

-- The parameter names of each callable that audit rules examine.
-- grain: callable.
CREATE OR REPLACE MACRO audited_signatures(id) AS TABLE
SELECT name, last_name, module, list(param ORDER BY overload, position) AS all_params
FROM audited_params(id)
GROUP BY name, last_name, module

-- The parameter names of each callable that audit rules examine.
-- grain: callable.
SELECT name, last_name, module, list(param ORDER BY overload, position) AS all_params
FROM audited_params
GROUP BY name, last_name, module

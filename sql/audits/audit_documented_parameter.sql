-- The docstring describes a parameter that the function does not have in any overload.
-- rule: documented_parameter
-- why: A caller who passes the documented keyword gets a TypeError.
-- remedy: Rename or remove the entry in the docstring.
WITH entries AS (
    SELECT callable_id, unnest(stray_docs) AS param FROM own_callables
),

accepted AS (
    SELECT full_name, list(name) AS params, bool_or(kind LIKE 'var%') AS takes_any
    FROM own_params
    GROUP BY full_name
),

public_callables AS (
    SELECT callable_id, full_name, min(public_name) AS name
    FROM own_api
    WHERE callable_deprecated IS NULL
    GROUP BY callable_id, full_name
)

SELECT
    'info' AS severity, name, param, callable_id,
    'documented, but not in the signature' AS evidence,
    audit_weights().documented_parameter AS weight
FROM entries
JOIN public_callables USING (callable_id)
LEFT JOIN accepted USING (full_name)
WHERE (takes_any OR list_contains(accepted.params, param)) IS NOT true

-- A method lacks a parameter that the base class method which it overrides accepts by keyword. A
-- parameter that only has another name in the same position is not reported.
-- rule: override_parameter
-- why: Code written for the base class fails when it passes that argument to the subclass.
-- remedy: Accept the parameter, even if the subclass ignores it.
WITH signatures AS (
    SELECT
        callable_id, list(name) AS names, bool_or(kind LIKE 'var%') AS takes_any,
        count(*) FILTER (kind LIKE 'positional%') AS positionals
    FROM own_params
    GROUP BY callable_id
),

public_methods AS (
    SELECT callable_id, min(public_name) AS name
    FROM own_api
    WHERE callable_kind = 'method' AND callable_deprecated IS NULL
    GROUP BY callable_id
)

SELECT
    'breaking' AS severity,
    public_methods.name, base.name AS param, overrides.callable_id,
    'missing here, but accepted by ' || overrides.base_name AS evidence,
    audit_weights().override_parameter AS weight
FROM overridden_methods AS overrides
JOIN public_methods USING (callable_id)
JOIN signatures USING (callable_id)
JOIN own_params AS base ON base.callable_id = overrides.base_id
WHERE NOT signatures.takes_any AND NOT list_contains(signatures.names, base.name)
    AND base.name[1] <> '_'
    AND (
        base.kind = 'keyword_only'
        OR base.kind = 'positional_or_keyword' AND base.position >= signatures.positionals
    )

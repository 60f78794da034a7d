-- A method changes or removes a default of the base class method that it overrides.
-- rule: override_default
-- why: Code written for the base class behaves differently, or fails, when it is given the
-- subclass.
-- remedy: Keep the default of the base class.
WITH base_defaults AS (
    SELECT
        callable_id AS base_id, param, value AS base_value, effective AS base_effective
    FROM own_defaults
)

SELECT
    CASE
        WHEN NOT has_default THEN 'breaking'
        WHEN 'None' IN (effective, base_effective) THEN 'info'  -- None may mean the other value
        ELSE 'silent'
    END AS severity,
    name, param, callable_id,
    CASE
        WHEN has_default THEN effective || ' here, but ' || base_effective || ' in ' || base_name
        ELSE 'required here, but optional in ' || base_name
    END AS evidence,
    CASE severity
        WHEN 'silent' THEN audit_weights().override_silent
        WHEN 'breaking' THEN audit_weights().override_breaking
        ELSE audit_weights().override_info
    END AS weight
FROM audited_params
JOIN overridden_methods USING (callable_id)
JOIN base_defaults USING (base_id, param)
WHERE NOT has_default
    OR (
        value <> base_value
        AND comparable_value(effective) <> comparable_value(base_effective)
        AND is_constant(effective)
        AND is_constant(base_effective)
        AND NOT list_has_all(['None', 'False'], [effective, base_effective])
    )

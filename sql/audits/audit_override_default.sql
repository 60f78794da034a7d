-- A method changes or removes a default of the base class method that it overrides. Constructors
-- are excluded, because a subclass often exists to choose different settings.
-- rule: override_default
-- why: Code written for the base class behaves differently, or fails, when it is given the
-- subclass.
-- remedy: Keep the default of the base class.
CREATE OR REPLACE MACRO audit_override_default(id) AS TABLE
WITH methods AS (
    SELECT callable_id, full_name, owner, name AS method
    FROM callables
    WHERE snapshot_id = id
        AND owner IS NOT NULL
        AND role IN ('def', 'implementation')
        AND name NOT IN ('__init__', '__new__', '__init_subclass__')
),

ancestors AS (
    SELECT full_name AS owner, unnest(mro[2:]) AS base, generate_subscripts(mro[2:], 1) AS distance
    FROM classes
    WHERE snapshot_id = id
),

overrides AS (
    SELECT own.callable_id, arg_min(inherited.callable_id, distance) AS base_id
    FROM methods AS own
    JOIN ancestors USING (owner)
    JOIN methods AS inherited ON inherited.owner = base AND inherited.method = own.method
    GROUP BY own.callable_id
),

base_defaults AS (
    SELECT
        callable_id AS base_id, param,
        regexp_extract(full_name, '[^.]*\.[^.]*$') AS base_name,
        value AS base_value, effective AS base_effective
    FROM defaults
    WHERE snapshot_id = id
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
FROM audited_params(id)
JOIN overrides USING (callable_id)
JOIN base_defaults USING (base_id, param)
WHERE NOT has_default
    OR (
        value <> base_value
        AND comparable_value(effective) <> comparable_value(base_effective)
        AND is_constant(effective)
        AND is_constant(base_effective)
        AND NOT list_has_all(['None', 'False'], [effective, base_effective])
    )

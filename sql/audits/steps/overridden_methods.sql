-- Each method that overrides another, with the nearest method that it overrides. Constructors are
-- excluded, because a subclass often exists to choose different settings. So is an override that
-- only raises, which fails whatever its parameters are.
-- grain: overriding method.
WITH methods AS (
    SELECT callable_id, full_name, owner, name AS method, only_raises
    FROM own_callables
    WHERE owner IS NOT NULL
        AND role IN ('def', 'implementation')
        AND name NOT IN ('__init__', '__new__', '__init_subclass__')
),

ancestors AS (
    SELECT full_name AS owner, unnest(mro[2:]) AS base, generate_subscripts(mro[2:], 1) AS distance
    FROM classes
    WHERE snapshot_id = id
)

SELECT
    own.callable_id, arg_min(inherited.callable_id, distance) AS base_id,
    regexp_extract(arg_min(inherited.full_name, distance), '[^.]*\.[^.]*$') AS base_name
FROM methods AS own
JOIN ancestors USING (owner)
JOIN methods AS inherited ON inherited.owner = base AND inherited.method = own.method
WHERE own.only_raises IS NOT true
GROUP BY own.callable_id

-- A default is a mutable object, such as a list, dict or set.
-- rule: mutable_default
-- why: All calls share one object, so a change to it leaks into the next call.
-- remedy: Default to None and build the object in the body, or use a tuple.
WITH code AS (
    -- Skip stubs and catalogs, where [] may only describe what compiled code does.
    SELECT module FROM modules
    WHERE snapshot_id = id AND source <> 'catalog' AND coalesce(file, '') NOT LIKE '%.pyi'
),

generated AS (
    -- A generated constructor, such as a dataclass's, creates a new default for each call.
    SELECT callable_id
    FROM own_callables AS callables
    JOIN classes ON classes.snapshot_id = id AND classes.full_name = callables.owner
    WHERE coalesce(callables.line, classes.line) = classes.line
)

SELECT
    'info' AS severity,
    name, param, callable_id,
    'all calls share the same object ' || value AS evidence,
    -- An empty container is more likely to be modified by the function.
    CASE
        WHEN regexp_matches(value, '^(\[\]|\{\})$|\(\)$') THEN audit_weights().mutable_empty
        ELSE audit_weights().mutable_not_empty
    END AS weight
FROM audited_params
SEMI JOIN code USING (module)
ANTI JOIN generated USING (callable_id)
WHERE value_type IN ('list', 'dict', 'set')
    OR regexp_full_match(
        value, '(list|dict|set|bytearray|(collections\.)?(OrderedDict|defaultdict|deque))\([^()]*\)'
    )

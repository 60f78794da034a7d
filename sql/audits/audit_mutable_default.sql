-- A default is a list, dict or set.
-- rule: mutable_default
-- why: All calls share one object, so a change to it leaks into the next call.
-- remedy: Default to None and build the object in the body, or use a tuple.
CREATE OR REPLACE MACRO audit_mutable_default(id) AS TABLE
WITH code AS (
    -- In a stub or a catalog, [] may only describe what compiled code does.
    SELECT module FROM modules
    WHERE snapshot_id = id AND source <> 'catalog' AND coalesce(file, '') NOT LIKE '%.pyi'
),

generated AS (
    -- A constructor made from a class's fields, as a dataclass's is, builds each default anew.
    SELECT callable_id
    FROM callables
    JOIN classes ON classes.snapshot_id = id AND classes.full_name = callables.owner
    WHERE callables.snapshot_id = id AND coalesce(callables.line, classes.line) = classes.line
)

SELECT
    'info' AS severity,
    name, param, callable_id,
    'every call shares the one ' || value AS evidence,
    -- An empty one is more often there to be filled.
    CASE WHEN regexp_matches(value, '^(\[\]|\{\})$|\(\)$') THEN 0.55 ELSE 0.3 END AS weight
FROM audited_params(id)
SEMI JOIN code USING (module)
ANTI JOIN generated USING (callable_id)
WHERE value_type IN ('list', 'dict', 'set')
    OR regexp_full_match(
        value, '(list|dict|set|bytearray|(collections\.)?(OrderedDict|defaultdict|deque))\([^()]*\)'
    )

-- Parameters changed places, so a positional argument now goes to another one.
-- One insertion shifts all that follow, so this is one row: the first, with all in `params`.
-- A shift after a removal is left to param_removed, which concerns the same calls.
-- rule: param_moved
CREATE OR REPLACE MACRO param_moved(old_id, new_id) AS TABLE
WITH displaced AS (
    SELECT
        public_name, param, was, now, coalesce(now.by_position, now IS NOT NULL) AS is_moved,
        old_call.has_supplied OR new_call.has_supplied AS has_supplied
    FROM diff_params(old_id, new_id)
    WHERE was.by_position IS NOT false AND was.slot NOT IN ('*', '**') AND heir IS NULL
        AND (now IS NULL OR NOT now.by_position OR NOT list_has_any(was.positions, now.positions))
)

SELECT
    public_name, 'silent' AS severity,
    arg_min(param, was.position) AS param,
    list(param ORDER BY was.position, param) FILTER (is_moved) AS params,
    min(was.position)::VARCHAR AS old, arg_min(now.position, was.position)::VARCHAR AS new,
    'passing by position' AS affects,
    CASE WHEN len(params) > 1 THEN 'also ' || array_to_string(params[2:], ', ') END AS note,
    CASE
        WHEN arg_min(was.kind IS NULL OR now.kind IS NULL, was.position) THEN 'it may be keyword-only'
        WHEN bool_or(has_supplied) THEN 'a decorator passes one of the arguments'
    END AS doubt
FROM displaced
GROUP BY public_name
HAVING arg_min(is_moved, was.position)

-- Parameters changed position, so a positional argument now binds to a different parameter. One
-- insertion shifts all later parameters, so they share one row: `param` is the first, and `params`
-- lists them all. A shift caused by a removal is reported only by param_removed, which affects the
-- same calls.
-- rule: param_moved
WITH displaced AS (
    SELECT
        subject, param, was, now, coalesce(now.by_position, now IS NOT NULL) AS is_moved,
        old_call.has_injected OR new_call.has_injected AS has_injected
    FROM diff_params
    WHERE was.by_position IS NOT false AND was.slot NOT IN ('*', '**') AND replacement IS NULL
        AND (
            now IS NULL OR NOT now.by_position OR NOT list_has_any(was.positions, now.positions)
            -- An overload that took it in another position was removed.
            OR now.overloads = 1 AND NOT list_has_all(now.positions, was.positions)
        )
)

SELECT
    subject, 'silent' AS severity,
    arg_min(param, was.position) AS param,
    list(param ORDER BY was.position, param) FILTER (is_moved) AS params,
    min(was.position)::VARCHAR AS old, arg_min(now.position, was.position)::VARCHAR AS new,
    'pass_by_position' AS affects,
    CASE WHEN len(params) > 1 THEN 'also ' || array_to_string(params[2:], ', ') END AS note,
    CASE
        WHEN arg_min(was.kind IS NULL OR now.kind IS NULL, was.position)
            THEN 'it may be keyword-only'
        WHEN bool_or(has_injected) THEN 'a decorator passes one of the arguments'
    END AS doubt
FROM displaced
GROUP BY subject
HAVING arg_min(is_moved, was.position)

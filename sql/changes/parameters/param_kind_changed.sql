-- Parameters became keyword-only or positional-only, which breaks calls, or lost that restriction.
-- One `*` or `/` affects several parameters, so they share one row: `param` is the first, and
-- `params` lists them all.
-- rule: param_kind_changed
WITH changed_kinds AS (
    SELECT
        subject, param, was.position, was.kind AS old, now.kind AS new,
        CASE
            WHEN was.by_position AND NOT now.by_position THEN 'pass_by_position'
            WHEN was.by_keyword AND NOT now.by_keyword THEN 'pass_by_keyword'
        END AS affects,
        new_call.has_args AND NOT now.by_position AS is_absorbed
    FROM diff_params
    WHERE (was.by_position <> now.by_position OR was.by_keyword <> now.by_keyword)
        AND replacement IS NULL
        AND NOT was.is_injected
)

SELECT
    subject,
    CASE
        WHEN affects IS NULL THEN 'info'
        WHEN is_absorbed THEN 'silent'
        ELSE 'breaking'
    END AS severity,
    arg_min(param, position) AS param, list(param ORDER BY position, param) AS params,
    old, new, affects,
    CASE WHEN len(params) > 1 THEN 'also ' || array_to_string(params[2:], ', ') END AS note
FROM changed_kinds
GROUP BY subject, old, new, affects, is_absorbed

-- Parameters became keyword-only or positional-only, which breaks calls, or ceased to be so.
-- One `*` or `/` changes many, so this is one row: the first, with all in `params`.
-- rule: param_kind_changed
CREATE OR REPLACE MACRO param_kind_changed(old_id, new_id) AS TABLE
WITH rekinded AS (
    SELECT
        public_name, param, was.position, was.kind AS old, now.kind AS new,
        CASE
            WHEN was.by_position AND NOT now.by_position THEN 'passing by position'
            WHEN was.by_keyword AND NOT now.by_keyword THEN 'passing by keyword'
        END AS affects,
        new_call.has_args AND NOT now.by_position AS is_absorbed
    FROM diff_params(old_id, new_id)
    WHERE (was.by_position <> now.by_position OR was.by_keyword <> now.by_keyword) AND heir IS NULL
        AND NOT was.is_supplied
)

SELECT
    public_name,
    CASE WHEN affects IS NULL THEN 'info' WHEN is_absorbed THEN 'silent' ELSE 'breaking' END AS severity,
    arg_min(param, position) AS param, list(param ORDER BY position, param) AS params,
    old, new, affects,
    CASE WHEN len(params) > 1 THEN 'also ' || array_to_string(params[2:], ', ') END AS note
FROM rekinded
GROUP BY public_name, old, new, affects, is_absorbed

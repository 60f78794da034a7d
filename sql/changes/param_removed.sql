-- A parameter is gone. Where *args or **kwargs may still take it, the removal is not proven.
-- rule: param_removed
CREATE OR REPLACE MACRO param_removed(old_id, new_id) AS TABLE
WITH pairs AS (
    SELECT
        public_name, param, was, now, old_call, new_call,
        bool_or(was IS NULL) OVER (PARTITION BY public_name) AS has_additions,
        list(CASE WHEN now.by_position THEN now END) OVER (PARTITION BY public_name) AS positionals
    FROM diff_params(old_id, new_id)
),

removed AS (
    SELECT
        public_name, param, was, has_additions, old_call, new_call,
        list_filter(positionals, lambda other: other.position = was.position)[1].param AS successor,
        was.by_keyword IS NOT false AND NOT new_call.has_kwargs
        AND NOT list_contains(new_call.keywords, param) AS fails_by_keyword,
        coalesce(was.by_position, false) AND NOT new_call.has_args AS fails_by_position
    FROM pairs
    WHERE now IS NULL
)

SELECT
    public_name, 'breaking' AS severity, param,
    CASE
        WHEN was.slot = '*' THEN 'extra positional arguments'
        WHEN was.slot = '**' THEN 'extra keyword arguments'
        WHEN fails_by_position AND NOT fails_by_keyword THEN 'passing by position'
        ELSE 'passing'
    END AS affects,
    CASE
        WHEN was.slot IN ('*', '**') THEN 'was ' || was.slot || param
        WHEN fails_by_position AND new_call.has_kwargs AND was.by_keyword
            THEN 'by position only; **kwargs may take the keyword'
        WHEN was.by_position THEN successor || ' now has its position'
    END AS note,
    CASE
        WHEN was.is_supplied THEN 'a decorator passed it'
        WHEN old_call.is_vague OR new_call.is_vague THEN 'one signature does not name its parameters'
        WHEN was.slot IN ('*', '**')
            THEN CASE WHEN has_additions THEN 'the new parameters may be all that it took' END
        WHEN NOT fails_by_keyword AND NOT fails_by_position THEN '*args or **kwargs may take it'
    END AS doubt
FROM removed
UNION ALL
-- An earlier name of a parameter, which only a decorator still took.
SELECT
    public_name, 'breaking', was.former_name, 'passing by keyword', 'a former name of ' || param,
    CASE WHEN new_call.has_kwargs THEN '**kwargs may take it' END
FROM pairs
WHERE now IS NOT NULL AND NOT list_contains(new_call.keywords, was.former_name)

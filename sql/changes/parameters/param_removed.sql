-- A parameter was removed. The removal is not proven if *args or **kwargs may still accept the
-- argument. It is silent if the keyword is now ignored, as a pydantic model does by default.
-- rule: param_removed
WITH additions AS (SELECT subject FROM diff_params WHERE was IS NULL),

positionals AS (
    SELECT subject, now.position, min(now.param) AS successor
    FROM diff_params
    WHERE now.by_position
    GROUP BY subject, now.position
),

removed AS (
    SELECT
        subject, param, was, old_call, new_call, successor,
        subject IN (FROM additions) AS has_additions,
        was.by_keyword IS NOT false AND NOT new_call.has_kwargs
        AND NOT list_contains(new_call.keywords, param) AS fails_by_keyword,
        coalesce(was.by_position, false) AND NOT new_call.has_args AS fails_by_position,
        was.kind = 'keyword_only' AND fails_by_keyword AND new_call.ignores_keywords AS is_ignored
    FROM (SELECT *, was.position FROM diff_params WHERE now IS NULL)
    LEFT JOIN positionals USING (subject, position)
)

SELECT
    subject, CASE WHEN is_ignored THEN 'silent' ELSE 'breaking' END AS severity, param,
    CASE
        WHEN was.slot = '*' THEN 'extra_positional'
        WHEN was.slot = '**' THEN 'extra_keyword'
        WHEN fails_by_position AND NOT fails_by_keyword THEN 'pass_by_position'
        ELSE 'pass'
    END AS affects,
    CASE
        WHEN is_ignored THEN 'now ignored'
        WHEN was.slot IN ('*', '**') THEN 'was ' || was.slot || param
        WHEN fails_by_position AND NOT fails_by_keyword AND was.by_keyword
            THEN 'only positional use fails; **kwargs may accept the keyword'
        WHEN was.by_position THEN successor || ' now has its position'
    END AS note,
    CASE
        WHEN was.is_injected THEN 'a decorator passed it'
        -- In source code, a lone *args takes no keyword, whatever else it takes.
        WHEN fails_by_keyword AND was.by_keyword AND new_call.source = 'source'
            AND new_call.has_args THEN NULL
        WHEN old_call.has_unknown_params OR new_call.has_unknown_params
            THEN 'one signature does not name its parameters'
        WHEN was.slot IN ('*', '**')
            THEN CASE
                WHEN was.slot = '**' AND NOT old_call.has_kwargs
                    THEN 'it accepted only particular keywords'
                WHEN has_additions THEN 'the new parameters may cover everything that it accepted'
            END
        WHEN NOT fails_by_keyword AND NOT fails_by_position THEN '*args or **kwargs may accept it'
    END AS doubt
FROM removed
-- A keyword that **kwargs is known to take is still there.
WHERE (was.kind = 'keyword_only' AND list_contains(new_call.keywords, param)) IS NOT true
UNION ALL
-- A former name of a parameter, which a decorator used to accept and no longer does.
SELECT
    subject, 'breaking', was.former_name, 'pass_by_keyword', 'a former name of ' || param,
    CASE WHEN new_call.has_kwargs THEN '**kwargs may accept it' END
FROM diff_params
WHERE now IS NOT NULL AND NOT list_contains(new_call.keywords, was.former_name)

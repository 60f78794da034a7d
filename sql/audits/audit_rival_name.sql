-- A parameter has a rare name for what the library usually calls something else. Two names are
-- rivals if no callable takes both, and they differ only in underscores, case or a common synonym,
-- or fill the same place in callables that are otherwise alike.
-- rule: rival_name
-- why: People have to remember which callable wants which keyword.
-- remedy: Accept the usual name too, and deprecate the rare one.
CREATE OR REPLACE MACRO audit_rival_name(id) AS TABLE
WITH uses AS MATERIALIZED (
    SELECT name, last_name, callable_id, module, param, position, value_type
    FROM audited_params(id)
    -- Nobody types the name of a positional-only parameter, or of an operator's.
    WHERE kind IS DISTINCT FROM 'positional_only'
        AND (last_name NOT LIKE '\_\_%' ESCAPE '\' OR last_name = '__call__')
),

param_names AS MATERIALIZED (
    SELECT
        param, count(*) AS takers, name_idea(param) AS idea,
        list(DISTINCT value_type) FILTER (value_type IN ('bool', 'int', 'float', 'str')) AS types
    FROM uses
    WHERE length(param) > 2 OR name_idea(param) <> lower(param)
    GROUP BY param
),

signatures AS (
    SELECT last_name, list(param ORDER BY position) AS all_params
    FROM uses
    GROUP BY name, last_name
    HAVING count(*) >= 3
),

places AS (
    SELECT DISTINCT
        last_name, all_params[place] AS param,
        all_params[:place - 1] || ['?'] || all_params[place + 1:] AS surroundings
    FROM (SELECT *, generate_subscripts(all_params, 1) AS place FROM signatures)
),

candidates AS (
    SELECT rare.param, usual.param AS rival, NULL AS twins
    FROM param_names AS rare
    JOIN param_names AS usual USING (idea)
    UNION ALL
    SELECT rare.param, usual.param, list(DISTINCT last_name ORDER BY last_name)
    FROM places AS rare
    JOIN places AS usual USING (last_name, surroundings)
    WHERE rare.param <> usual.param
    GROUP BY rare.param, usual.param
),

rivals AS (
    SELECT candidates.param, rival, twins, rare.takers, usual.takers AS rival_takers, usual.types
    FROM candidates
    JOIN param_names AS rare USING (param)
    JOIN param_names AS usual ON usual.param = rival
    WHERE usual.takers >= greatest(5, 3 * rare.takers)
),

shared AS (
    -- A callable that takes both shows that they are two things, unless it is a rare exception.
    SELECT rivals.param, rival, count(DISTINCT one.name) AS both_takers
    FROM rivals
    JOIN uses AS one USING (param)
    JOIN uses AS other ON other.name = one.name AND other.param = rival
    GROUP BY rivals.param, rival
)

SELECT
    'info' AS severity,
    name, param, callable_id,
    format('{} callables call it {}, and {} {}', rival_takers, rival, takers, param)
        || CASE WHEN twins IS NULL THEN '' ELSE '; another ' || last_name || ' has it here' END
        AS evidence,
    0.85 * rival_takers / (rival_takers + takers + 2) AS weight
FROM rivals
JOIN uses USING (param)
LEFT JOIN shared USING (param, rival)
WHERE coalesce(both_takers, 0) * 10 <= takers
    AND (twins IS NULL OR list_contains(twins, last_name))
    AND NOT EXISTS (FROM uses AS other WHERE other.name = uses.name AND other.param = rival)
    -- A flag is no rival of a count, nor a word of a number.
    AND (
        coalesce(value_type, '') NOT IN ('bool', 'int', 'float', 'str')
        OR coalesce(list_contains(types, value_type), true)
    )
QUALIFY row_number() OVER (PARTITION BY name, param ORDER BY rival_takers DESC, rival, twins NULLS FIRST) = 1

-- A parameter has a rare name for what the library usually calls something else. Two names are
-- rivals if next to no callable takes both, and they differ only in underscores, case or a common
-- synonym, or fill the same place in several pairs of callables that are otherwise the same.
-- rule: rival_name
-- why: People have to remember which callable wants which keyword.
-- remedy: Accept the usual name too, and deprecate the rare one.
CREATE OR REPLACE MACRO audit_rival_name(id) AS TABLE
WITH uses AS MATERIALIZED (
    SELECT name, callable_id, param, has_default, value, value_type
    FROM audited_params(id)
    -- Nobody types the name of a positional-only parameter, or of an operator's.
    WHERE kind IS DISTINCT FROM 'positional_only'
        AND (NOT starts_with(last_name, '__') OR last_name = '__call__')
        -- A capital tells a class or a matrix from an instance or a vector.
        AND NOT regexp_matches(param, '^[A-Z]|^.$')
),

param_names AS MATERIALIZED (
    SELECT
        param, count(*) AS takers, name_idea(param) AS idea,
        lower(replace(param, '_', '')) AS letters,
        count(*) FILTER (NOT has_default) / count(*) AS share_required,
        list(DISTINCT value_type) FILTER (value_type IN ('bool', 'int', 'float', 'str')) AS types
    FROM uses
    GROUP BY param
),

places AS MATERIALIZED (
    SELECT
        name, last_name, param, has_default, value,
        list_transform(all_params, lambda other: CASE WHEN other = param THEN '?' ELSE other END)
            AS surroundings
    FROM uses
    JOIN audited_signatures(id) USING (name)
    WHERE len(all_params) >= 3
),

twins AS (
    SELECT rare.param, usual.param AS rival, count(DISTINCT rare.name) AS twinned
    FROM places AS rare
    JOIN places AS usual USING (last_name, surroundings, has_default)
    WHERE rare.param <> usual.param AND rare.value IS NOT DISTINCT FROM usual.value
    GROUP BY rare.param, usual.param
    HAVING count(DISTINCT last_name) >= 3
),

rivals AS (
    SELECT
        rare.param, usual.param AS rival, rare.takers, usual.takers AS rival_takers, usual.types,
        rare.letters = usual.letters OR usual.share_required >= 0.2 AS may_be_required
    FROM param_names AS rare
    JOIN param_names AS usual USING (idea)
    -- Synonyms are less sure than spellings, so they need a larger majority.
    WHERE usual.takers >= rare.takers
        * CASE WHEN rare.letters = usual.letters OR rare.takers = 1 THEN 3 ELSE 5 END
    UNION
    SELECT twins.param, rival, rare.takers, usual.takers, usual.types, true
    FROM twins
    JOIN param_names AS rare USING (param)
    JOIN param_names AS usual ON usual.param = rival
    WHERE 2 * twinned >= rare.takers AND usual.takers >= 3 * rare.takers
),

rare_uses AS (
    SELECT
        rivals.*, name, callable_id, has_default, value_type,
        list_contains(all_params, rival) AS takes_both,
        count(*) FILTER (takes_both) OVER (PARTITION BY param, rival) AS both_takers
    FROM rivals
    JOIN uses USING (param)
    JOIN audited_signatures(id) USING (name)
)

SELECT
    'info' AS severity,
    name, param, callable_id,
    format('named {} in {} callables, {} in {}', rival, rival_takers, param, takers) AS evidence,
    -- An optional parameter is the more often passed by keyword.
    rival_takers / (rival_takers + takers + 2) * CASE WHEN has_default THEN 0.8 ELSE 0.65 END
        AS weight
FROM rare_uses
WHERE NOT takes_both
    AND 10 * both_takers <= takers
    -- What is required is hardly the same thing as a synonym that is nearly always optional.
    AND (has_default OR may_be_required)
    -- A flag is no rival of a count, nor a word of a number.
    AND (
        coalesce(value_type, '') NOT IN ('bool', 'int', 'float', 'str')
        OR coalesce(list_contains(types, value_type), true)
    )
QUALIFY row_number() OVER (PARTITION BY name, param ORDER BY rival_takers DESC, rival) = 1

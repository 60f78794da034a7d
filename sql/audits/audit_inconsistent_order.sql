-- Two positional parameters stand side by side in one order in nearly all callables, and in the
-- other order in this one.
-- rule: inconsistent_order
-- why: Arguments passed by position out of habit are swapped.
-- remedy: Make them keyword-only; swapping them would break callers.
CREATE OR REPLACE MACRO audit_inconsistent_order(id) AS TABLE
WITH slots AS MATERIALIZED (
    SELECT name, callable_id, param, position, has_default
    FROM audited_params(id)
    -- A single letter means something else in every formula.
    WHERE kind IN ('positional_only', 'positional_or_keyword') AND length(param) > 1
),

neighbours AS (
    SELECT
        earlier.name, callable_id, earlier.param AS first_param, later.param AS second_param,
        earlier.has_default AS is_optional,
        -- Python puts a required parameter before an optional one, whatever the habit.
        earlier.has_default = later.has_default AS is_free
    FROM slots AS earlier
    JOIN slots AS later USING (callable_id)
    WHERE later.position = earlier.position + 1
),

habits AS (
    SELECT first_param, second_param, count(*) AS followers
    FROM neighbours
    GROUP BY first_param, second_param
    HAVING count(*) >= 3
),

dissent AS (
    SELECT first_param, second_param, followers, count(*) AS dissenters
    FROM habits
    JOIN slots AS later ON later.param = first_param
    JOIN slots AS earlier ON earlier.param = second_param AND earlier.name = later.name
    WHERE earlier.position < later.position
    GROUP BY first_param, second_param, followers
    HAVING followers >= CASE WHEN dissenters = 1 THEN 3 ELSE 5 * dissenters END
),

comparisons AS (
    SELECT
        odd.*, followers, dissenters,
        follower.name AS example,
        likeness(own.all_params, other.all_params) AS resemblance
    FROM dissent
    JOIN neighbours AS follower USING (first_param, second_param)
    JOIN neighbours AS odd
        ON odd.first_param = dissent.second_param AND odd.second_param = dissent.first_param
    JOIN audited_signatures(id) AS own ON own.name = odd.name
    JOIN audited_signatures(id) AS other ON other.name = follower.name
    WHERE odd.is_free
        -- The pair alone does not show that callables far apart mean the same by it.
        AND (own.module = other.module OR len(list_intersect(own.all_params, other.all_params)) > 2)
)

SELECT
    'info' AS severity,
    name, first_param AS param, callable_id,
    format(
        '({0}, {1}) here, but ({1}, {0}) in {2} callables, such as {3}',
        first_param, second_param, followers, example
    ) AS evidence,
    followers / (followers + dissenters + 2) * resemblance
        * CASE WHEN is_optional THEN 0.6 ELSE 0.85 END AS weight
FROM comparisons
-- A small majority counts only among near twins.
WHERE resemblance >= CASE WHEN followers >= 5 THEN 0.6 ELSE 0.8 END
QUALIFY row_number() OVER (
    PARTITION BY name ORDER BY weight DESC, first_param, length(example), example
) = 1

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
    SELECT first_param, second_param, count(*) AS followers, min(name, 2) AS examples
    FROM neighbours
    GROUP BY first_param, second_param
    HAVING count(*) >= 5
),

dissent AS (
    SELECT first_param, second_param, count(*) AS dissenters
    FROM habits
    JOIN slots AS later ON later.param = first_param
    JOIN slots AS earlier ON earlier.param = second_param AND earlier.callable_id = later.callable_id
    WHERE earlier.position < later.position
    GROUP BY first_param, second_param
)

SELECT
    'info' AS severity,
    name, odd.first_param AS param, callable_id,
    format(
        '({0}, {1}) here, but ({1}, {0}) in {2} callables, such as {3}',
        odd.first_param, odd.second_param, followers, array_to_string(examples, ', ')
    ) AS evidence,
    followers / (followers + dissenters + 2) * CASE WHEN is_optional THEN 0.55 ELSE 0.9 END AS weight
FROM habits
JOIN dissent USING (first_param, second_param)
JOIN neighbours AS odd
    ON odd.first_param = habits.second_param AND odd.second_param = habits.first_param
WHERE is_free AND followers >= 5 * dissenters

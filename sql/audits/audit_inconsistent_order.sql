-- Two adjacent positional parameters are in the opposite order from nearly all other callables that
-- take both.
-- rule: inconsistent_order
-- why: A caller who is used to the usual order will pass the arguments the wrong way round.
-- remedy: Make the parameters keyword-only. Swapping them would break existing callers.
WITH slots AS MATERIALIZED (
    SELECT name, callable_id, param, position, has_default
    FROM audited_params
    -- Ignore one-letter names, whose meaning differs from one formula to the next.
    WHERE kind IN ('positional_only', 'positional_or_keyword') AND length(param) > 1
),

neighbours AS (
    SELECT
        earlier.name, callable_id, earlier.param AS first_param, later.param AS second_param,
        earlier.has_default AS is_optional,
        -- Python requires required parameters to come first, so that order is not a choice.
        earlier.has_default = later.has_default AS is_order_a_choice
    FROM slots AS earlier
    JOIN slots AS later USING (callable_id)
    WHERE later.position = earlier.position + 1
),

conventions AS (
    SELECT first_param, second_param, count(*) AS majority
    FROM neighbours
    GROUP BY first_param, second_param
    HAVING count(*) >= audit_thresholds().min_majority
),

contested AS (
    SELECT first_param, second_param, majority, count(*) AS minority
    FROM conventions
    JOIN slots AS later ON later.param = first_param
    JOIN slots AS earlier ON earlier.param = second_param AND earlier.name = later.name
    WHERE earlier.position < later.position
    GROUP BY first_param, second_param, majority
    HAVING majority >= CASE
        WHEN minority = 1 THEN audit_thresholds().strong_evidence_ratio
        ELSE audit_thresholds().weak_evidence_ratio * minority
    END
),

comparisons AS (
    SELECT
        outlier.*, majority, minority,
        conforming.name AS example,
        signature_similarity(own.all_params, other.all_params) AS similarity
    FROM contested
    JOIN neighbours AS conforming USING (first_param, second_param)
    JOIN neighbours AS outlier
        ON outlier.first_param = contested.second_param
        AND outlier.second_param = contested.first_param
    JOIN audited_signatures AS own ON own.name = outlier.name
    JOIN audited_signatures AS other ON other.name = conforming.name
    WHERE outlier.is_order_a_choice
        -- Callables in different modules must share more than this pair to be comparable.
        AND (own.module = other.module OR len(list_intersect(own.all_params, other.all_params)) > 2)
)

SELECT
    'info' AS severity,
    name, first_param AS param, callable_id,
    format(
        '({0}, {1}) here, but ({1}, {0}) in {2} callables, such as {3}',
        first_param, second_param, majority, example
    ) AS evidence,
    -- Adding 2 to the denominator lowers the weight of small samples.
    majority / (majority + minority + 2) * similarity
        * CASE
            WHEN is_optional THEN audit_weights().order_optional
            ELSE audit_weights().order_required
        END AS weight
FROM comparisons
-- A small majority counts only if the signatures are nearly identical.
WHERE similarity >= CASE
    WHEN majority >= audit_thresholds().large_majority THEN audit_thresholds().min_similarity
    ELSE audit_thresholds().min_similarity_small_majority
END
QUALIFY row_number() OVER (
    PARTITION BY name ORDER BY weight DESC, first_param, length(example), example
) = 1

-- The warnings that a name no longer gives, although it still has the parameter. `error` says how
-- the new release refuses the same call, if it is known to.
-- grain: pair, public name and warning, once for each of its values.
WITH gone AS MATERIALIZED (
    SELECT
        pair, new_key, was.* EXCLUDE ("values"), unnest(coalesce(was."values", [NULL])) AS value
    FROM compared_pairs
    JOIN compared_warnings AS was ON was.snapshot_key = old_key
    ANTI JOIN compared_warnings AS now ON now.snapshot_key = new_key AND now.row_key = was.row_key
    WHERE pair > 0 AND newer.knows_warnings AND NOT was.is_error
),

definitions AS MATERIALIZED (
    SELECT snapshot_key, public_name, unnest([full_name, nullif(target, full_name)]) AS full_name
    FROM compared_names
    WHERE full_name IN (SELECT full_name FROM compared_warnings)
        OR target IN (SELECT full_name FROM compared_warnings)
),

named AS MATERIALIZED (
    SELECT gone.*, kept.public_name, kept.signature_key
    FROM gone
    JOIN definitions USING (snapshot_key, full_name)
    JOIN compared_names AS kept
        ON kept.snapshot_key = new_key AND kept.public_name = definitions.public_name
),

successors AS MATERIALIZED (
    SELECT compared_warnings.*, public_name
    FROM compared_warnings
    JOIN (FROM definitions SEMI JOIN named USING (public_name)) USING (snapshot_key, full_name)
),

ended AS (
    SELECT named.*
    FROM named
    ANTI JOIN successors AS now
        ON now.snapshot_key = new_key AND now.public_name = named.public_name AND NOT now.is_error
        AND (
            jaro_similarity(now.message, named.message) > diff_thresholds().similar_message
            OR now.param = named.param
            AND (now.trigger = named.trigger OR now.trigger = 'passed' AND named.trigger = 'value')
            AND coalesce(list_contains(now."values", value), true)
            OR coalesce(now.param, named.param) IS NULL
            AND now.condition IS NOT DISTINCT FROM named.condition
        )
),

accepted AS (
    SELECT
        signature_key, param,
        CASE WHEN bool_and(choices_enforced) THEN flatten(list(choices)) END AS choices
    FROM signature_params
    SEMI JOIN named USING (signature_key)
    GROUP BY signature_key, param
)

SELECT
    pair, ended.public_name, ended.param, ended.trigger, value,
    replace(ended.message, '{class}', split_part(ended.public_name, '.', -2)) AS message,
    coalesce(
        min(refusal.category || ': ' || refusal.message),
        CASE
            WHEN is_constant(value) AND bool_and(NOT list_contains(choices, value))
                THEN 'it accepts only ' || array_to_string(any_value(choices), ', ')
        END
    ) AS error
FROM ended
LEFT JOIN accepted USING (signature_key, param)
LEFT JOIN successors AS refusal
    ON refusal.snapshot_key = new_key AND refusal.public_name = ended.public_name
    AND refusal.is_error AND refusal.param = ended.param AND (
        refusal.trigger = ended.trigger AND coalesce(list_contains(refusal."values", value), true)
        OR refusal.trigger = 'passed' AND ended.trigger = 'value'
    )
WHERE ended.param IS NULL OR accepted.param IS NOT NULL
GROUP BY pair, ended.public_name, ended.param, ended.trigger, value, ended.message

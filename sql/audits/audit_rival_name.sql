-- A parameter has a rare name for something that the library usually calls by another name. Two
-- names are treated as alternatives if almost no callable takes both, and one of two things holds.
-- Either they differ only in underscores, case or a common synonym, or they have the same position
-- in several pairs of otherwise identical signatures.
-- rule: rival_name
-- why: Callers have to remember which callable uses which keyword.
-- remedy: Accept the usual name too, and deprecate the rare one.
WITH uses AS MATERIALIZED (
    SELECT name, callable_id, param, has_default, value, value_type
    FROM audited_params
    -- Callers never type the name of a positional-only parameter or an operator's parameter.
    WHERE kind IS DISTINCT FROM 'positional_only'
        AND (NOT starts_with(last_name, '__') OR last_name = '__call__')
        -- Skip single letters, and capitals, which mark a class or a matrix by convention.
        AND NOT regexp_matches(param, '^[A-Z]|^.$')
),

param_names AS MATERIALIZED (
    SELECT
        param, count(*) AS use_count, normalize_param_name(param) AS normalized_name,
        lower(replace(param, '_', '')) AS letters,
        count(*) FILTER (NOT has_default) / count(*) AS share_required,
        list(DISTINCT value_type) FILTER (value_type IN ('bool', 'int', 'float', 'str')) AS types
    FROM uses
    GROUP BY param
),

signature_slots AS MATERIALIZED (
    SELECT
        name, last_name, param, has_default, value,
        list_transform(all_params, lambda other: CASE WHEN other = param THEN '?' ELSE other END)
            AS other_params
    FROM uses
    JOIN audited_signatures USING (name)
    WHERE len(all_params) >= audit_thresholds().min_signature_length
),

substitutions AS (
    SELECT rare.param, usual.param AS usual_name, count(DISTINCT rare.name) AS substituted
    FROM signature_slots AS rare
    JOIN signature_slots AS usual USING (last_name, other_params, has_default)
    WHERE rare.param <> usual.param AND rare.value IS NOT DISTINCT FROM usual.value
    GROUP BY rare.param, usual.param
    HAVING count(DISTINCT last_name) >= audit_thresholds().min_matching_signatures
),

alternatives AS (
    SELECT
        rare.param, usual.param AS usual_name, rare.use_count, usual.use_count AS usual_count,
        usual.types,
        rare.letters = usual.letters
        OR usual.share_required >= audit_thresholds().min_required_share AS may_be_required
    FROM param_names AS rare
    JOIN param_names AS usual USING (normalized_name)
    -- Synonyms are weaker evidence than spelling variants, so they need a larger majority.
    WHERE usual.use_count >= rare.use_count
        * CASE
            WHEN rare.letters = usual.letters OR rare.use_count = 1
                THEN audit_thresholds().strong_evidence_ratio
            ELSE audit_thresholds().weak_evidence_ratio
        END
    UNION
    SELECT substitutions.param, usual_name, rare.use_count, usual.use_count, usual.types, true
    FROM substitutions
    JOIN param_names AS rare USING (param)
    JOIN param_names AS usual ON usual.param = usual_name
    WHERE 2 * substituted >= rare.use_count
        AND usual.use_count >= audit_thresholds().strong_evidence_ratio * rare.use_count
),

rare_uses AS (
    SELECT
        alternatives.*, name, callable_id, has_default, value_type,
        list_contains(all_params, usual_name) AS takes_both,
        count(*) FILTER (takes_both) OVER (PARTITION BY param, usual_name) AS both_count
    FROM alternatives
    JOIN uses USING (param)
    JOIN audited_signatures USING (name)
)

SELECT
    'info' AS severity,
    name, param, callable_id,
    format(
        'named {} in {} callables, {} in {}', usual_name, usual_count, param, use_count
    ) AS evidence,
    -- An optional parameter is more often passed by keyword, so its name matters more.
    usual_count / (usual_count + use_count + 2) * CASE
        WHEN has_default THEN audit_weights().rare_name_optional
        ELSE audit_weights().rare_name_required
    END AS weight
FROM rare_uses
WHERE NOT takes_both
    AND audit_thresholds().uses_per_shared_use * both_count <= use_count
    -- A required parameter is unlikely to mean the same as one that is nearly always optional.
    AND (has_default OR may_be_required)
    -- The types of the defaults must agree: a flag is not an alternative name for a count.
    AND (
        coalesce(value_type, '') NOT IN ('bool', 'int', 'float', 'str')
        OR coalesce(list_contains(types, value_type), true)
    )
QUALIFY row_number() OVER (PARTITION BY name, param ORDER BY usual_count DESC, usual_name) = 1

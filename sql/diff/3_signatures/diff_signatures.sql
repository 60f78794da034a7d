-- The old and new signature of each subject, unless they differ only in what no rule compares, such
-- as descriptions. Overloads are merged, because a call is valid if it matches any of them. `slot`
-- identifies a parameter across the two snapshots. It is the parameter's name, * for *args, ** for
-- **kwargs, or #0, #1 and so on for an argument that is identified only by its position.
-- `is_keyword` marks a keyword behind **kwargs.
-- grain: subject, side (old or new) and parameter. A signature without parameters has one row,
-- whose slot is NULL.
WITH sides AS (
    SELECT
        subject, is_special, is_called_by_python, unnest([false, true]) AS is_new,
        unnest([old_signature, new_signature]) AS signature_key,
        unnest([old_source, new_source]) AS source
    FROM diff_subjects
),

shown AS MATERIALIZED (
    SELECT
        subject, is_new, is_special, source, overload, caller_position AS position, param,
        annotation, has_default, value, value_type, effective_from, documented, resolved,
        former_name, choices, choices_evidence, choices_enforced,
        other_keywords AS others, effective_when, declared_by, taken_by,
        -- A None that the body replaces with a computed value differs from any constant.
        CASE WHEN effective_from = 'computed' THEN 'None' ELSE effective END AS compared,
        coalesce(deprecated, CASE
            WHEN warns_if_positional THEN 'passing it by position'
        END) AS notice,
        deprecated IS NULL AND warns_if_positional AS deprecates_position,
        CASE
            WHEN facts.kind = 'positional_or_keyword' AND is_called_by_python THEN 'positional_only'
            ELSE facts.kind
        END AS kind,
        hash(
            overload, caller_position, param, facts.kind, annotation, has_default, value, compared,
            former_name, notice, choices, others
        ) AS digest
    FROM signature_params AS facts
    JOIN sides USING (signature_key)
    WHERE overload IS NOT NULL AND callable_kind IS DISTINCT FROM 'property'
),

changed AS (
    SELECT subject
    FROM shown
    GROUP BY subject
    HAVING sum(digest) FILTER (is_new) <> sum(digest) FILTER (NOT is_new)
),

slots AS (
    SELECT
        subject, is_new, source, overload, position, param, kind, annotation, has_default, value,
        former_name, notice, deprecates_position, choices, choices_evidence, choices_enforced,
        others, declared_by, taken_by,
        CASE kind
            WHEN 'var_positional' THEN '*'
            WHEN 'var_keyword' THEN '**'
            WHEN 'positional_only'
                THEN CASE
                    WHEN param IS NULL OR is_special THEN '#' || position
                    ELSE param
                END
            ELSE param
        END AS slot,
        {
            value: value, value_type: value_type, effective: compared,
            effective_from: effective_from, documented: documented, resolved: resolved,
            effective_when: effective_when, source: source
        } AS default_info,
        max(overload) OVER (PARTITION BY subject, is_new) + 1 AS overloads
    FROM shown
    SEMI JOIN changed USING (subject)
)

SELECT
    subject, is_new, source, slot, overloads, min(param) AS param, min(position) AS position,
    arg_min(kind, overload) AS kind, min(former_name) AS former_name, min(notice) AS notice,
    arg_min(deprecates_position, slots.notice) AS deprecates_position,
    bool_or(kind IN ('positional_only', 'positional_or_keyword')) AS by_position,
    bool_or(kind IN ('keyword_only', 'positional_or_keyword')) AS by_keyword,
    list(position) FILTER (kind IS DISTINCT FROM 'keyword_only') AS positions,
    bool_and(NOT has_default) AND count(*) = overloads
        AND slot NOT IN ('*', '**') AS is_required,
    -- In source code, has_default is NULL only if a decorator injects the argument.
    source = 'source' AND bool_or(has_default IS NULL) AND slot IS NOT NULL AS is_injected,
    nullif(
        array_to_string(list_sort(list_distinct(list(annotation))), ' | '), ''
    ) AS annotation,
    -- If overloads have different defaults, the default is unknown.
    CASE
        WHEN min(value) = max(value)
            THEN arg_min(default_info, overload) FILTER (value IS NOT NULL)
    END AS default_info,
    -- A value is accepted if any overload accepts it.
    CASE
        WHEN count(slots.choices) = count(*) AND count(*) = 1 THEN any_value(slots.choices)
        WHEN count(slots.choices) = count(*)
            THEN list_sort(list_distinct(flatten(list(slots.choices))))
    END AS choices,
    min(choices_evidence) AS choices_evidence, bool_and(choices_enforced) AS choices_enforced,
    CASE WHEN overloads = 1 THEN min(others) END AS other_keywords,
    count(slots.taken_by) = count(*) AS is_keyword, arg_min(declared_by, overload) AS declared_by,
    arg_min(taken_by, overload) AS taken_by
FROM slots
GROUP BY subject, is_new, source, slot, overloads

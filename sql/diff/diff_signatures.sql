-- The old and new signatures of each callable that changed. Overloads are merged, because a call is
-- valid if it matches any of them. `names` lists the public names that share both signatures, and
-- `subject` is one of them. `slot` identifies a parameter across the two snapshots. It is the
-- parameter's name, * for *args, ** for **kwargs, or #0, #1 and so on for an argument that is
-- identified only by its position.
-- grain: subject, side (old or new) and parameter. A signature without parameters has one row,
-- whose slot is NULL.
CREATE OR REPLACE MACRO diff_signatures(old_id, new_id) AS TABLE
WITH subjects AS (
    SELECT min(public_name) AS subject, min(new_name) AS new_name, list(public_name) AS names
    FROM diff_names(old_id, new_id)
    WHERE old_callable IS NOT NULL AND new_callable IS NOT NULL
        -- Across sources, a missing constructor may only mean that one source read a stub.
        AND NOT (
            old_kind = 'class' AND new_kind = 'class'
            AND (old_callable = old_target OR new_callable = new_target)
            AND (
                SELECT count(DISTINCT source) = 2 AND NOT bool_or(source = 'catalog')
                FROM snapshots WHERE snapshot_id IN (old_id, new_id)
            )
        )
    GROUP BY old_callable, new_callable, old_kind, new_kind
),

-- A callable that only forwards `*args, **kwargs` has the signature of the one that gets them.
wrappers AS (
    SELECT wrapper.snapshot_id, wrapper.public_name, min(wrapped.public_name) AS wrapped_name
    FROM callables
    JOIN names AS wrapper USING (snapshot_id, full_name)
    JOIN names AS wrapped
        ON wrapped.snapshot_id = callables.snapshot_id AND wrapped.full_name = callables.wraps
    WHERE callables.snapshot_id IN (old_id, new_id) AND callables.wraps IS NOT NULL
        -- DuckDB does not carry that filter across the joins, and would read every snapshot.
        AND wrapper.snapshot_id IN (old_id, new_id) AND wrapped.snapshot_id IN (old_id, new_id)
        AND wrapped.is_primary
    GROUP BY wrapper.snapshot_id, wrapper.public_name
),

named_sides AS (
    SELECT subject, false AS is_new, old_id AS snapshot_id, subject AS public_name FROM subjects
    UNION ALL
    SELECT subject, true, new_id, new_name FROM subjects
),

sides AS (
    SELECT subject, is_new, snapshot_id, coalesce(wrapped_name, public_name) AS public_name
    FROM named_sides
    LEFT JOIN wrappers USING (snapshot_id, public_name)
),

keyword_uses AS (
    SELECT
        callable_id, other_keywords,
        list({name: keywords.name, evidence: evidence, taken_by: taken_by} ORDER BY keywords.name)
        FILTER (keywords.name IS NOT NULL) AS extra_keywords
    FROM (SELECT callable_id, other_keywords FROM callables WHERE snapshot_id IN (old_id, new_id))
    LEFT JOIN (FROM keywords WHERE snapshot_id IN (old_id, new_id)) AS keywords USING (callable_id)
    WHERE other_keywords IS NOT NULL OR keywords.name IS NOT NULL
    GROUP BY callable_id, other_keywords
),

shown AS (
    SELECT
        subject, is_new, source, overload, position, param, annotation, has_default, value,
        value_type, effective_from, documented, resolved, former_name,
        -- A None that the body replaces with a computed value differs from any constant.
        CASE WHEN effective_from = 'computed' THEN 'None' ELSE effective END AS compared,
        choices, choices_evidence, choices_enforced,
        CASE WHEN api.kind = 'var_keyword' THEN other_keywords END AS others,
        CASE WHEN api.kind = 'var_keyword' THEN extra_keywords END AS extras,
        coalesce(deprecated, CASE
            WHEN warns_if_positional THEN 'passing it by position'
        END) AS notice,
        deprecated IS NULL AND warns_if_positional AS deprecates_position,
        -- Python itself calls special methods, by position.
        CASE
            WHEN api.kind = 'positional_or_keyword' AND regexp_matches(subject, '\.__\w+__$')
                AND NOT ends_with(subject, '.__call__') THEN 'positional_only'
            ELSE api.kind
        END AS kind,
        hash(
            overload, position, param, api.kind, annotation, has_default, value, compared,
            former_name, notice, choices, others, list_transform(extras, lambda extra: extra.name)
        ) AS digest
    FROM api
    JOIN sides USING (snapshot_id, public_name)
    LEFT JOIN keyword_uses USING (callable_id)
    WHERE api.snapshot_id IN (old_id, new_id) AND callable_kind IS DISTINCT FROM 'property'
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
        others, extras,
        CASE kind
            WHEN 'var_positional' THEN '*'
            WHEN 'var_keyword' THEN '**'
            WHEN 'positional_only'
                THEN CASE
                    WHEN param IS NULL OR ends_with(subject, '__') THEN '#' || position
                    ELSE param
                END
            ELSE param
        END AS slot,
        {
            value: value, value_type: value_type, effective: compared,
            effective_from: effective_from, documented: documented, resolved: resolved,
            source: source
        } AS default_info,
        max(overload) OVER (PARTITION BY subject, is_new) + 1 AS overloads
    FROM shown
    SEMI JOIN changed USING (subject)
),

merged AS (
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
        CASE WHEN overloads = 1 THEN any_value(extras) END AS extra_keywords
    FROM slots
    GROUP BY subject, is_new, source, slot, overloads
)

SELECT
    subject, names, is_new, source, slot, overloads, param, position, kind, by_position, by_keyword,
    positions, is_required, is_injected, annotation, default_info, former_name, notice,
    deprecates_position, choices, choices_evidence, choices_enforced, other_keywords, extra_keywords
FROM merged
JOIN subjects USING (subject)

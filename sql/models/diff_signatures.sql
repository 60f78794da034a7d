-- The old and new signatures of each callable that changed, with overloads merged: a call binds if
-- it fits any of them. `subject` is one of the public `names` that share both signatures.
-- grain: subject, side and parameter; *args and **kwargs are the slots * and **, whatever their
-- names, and an argument that is known only by its place is #0, #1 and so on. A signature without
-- parameters has one row with a NULL slot.
CREATE OR REPLACE MACRO diff_signatures(old_id, new_id) AS TABLE
WITH subjects AS (
    SELECT min(public_name) AS subject, min(new_name) AS new_name, list(public_name) AS names
    FROM diff_names(old_id, new_id)
    WHERE old_callable IS NOT NULL AND new_callable IS NOT NULL
        -- A class without a constructor in one source may be a stub's, where the other has the code.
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

sides AS (
    SELECT subject, names, false AS is_new, old_id AS snapshot_id, subject AS public_name FROM subjects
    UNION ALL
    SELECT subject, names, true, new_id, new_name FROM subjects
),

shown AS (
    SELECT
        subject, is_new, source, overload, position, param, annotation, has_default, value,
        value_type, effective, effective_from, documented, resolved, former_name,
        coalesce(deprecated, CASE WHEN warns_if_positional THEN 'passing it by position' END) AS notice,
        -- Python itself calls special methods, by position.
        CASE WHEN api.kind = 'positional_or_keyword' AND regexp_matches(subject, '\.__\w+__$')
            AND NOT ends_with(subject, '.__call__') THEN 'positional_only' ELSE api.kind END AS kind,
        hash(
            overload, position, param, api.kind, annotation, has_default, value, effective,
            former_name, notice
        ) AS digest
    FROM api
    JOIN sides USING (snapshot_id, public_name)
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
        former_name, notice,
        CASE kind
            WHEN 'var_positional' THEN '*'
            WHEN 'var_keyword' THEN '**'
            WHEN 'positional_only'
                THEN CASE WHEN param IS NULL OR ends_with(subject, '__') THEN '#' || position ELSE param END
            ELSE param
        END AS slot,
        {
            value: value, value_type: value_type, effective: effective,
            effective_from: effective_from, documented: documented, resolved: resolved, source: source
        } AS fallback,
        max(overload) OVER (PARTITION BY subject, is_new) + 1 AS overloads
    FROM shown
    SEMI JOIN changed USING (subject)
),

merged AS (
    SELECT
        subject, is_new, source, slot, overloads, min(param) AS param, min(position) AS position,
        arg_min(kind, overload) AS kind, min(former_name) AS former_name, min(notice) AS notice,
        bool_or(kind IN ('positional_only', 'positional_or_keyword')) AS by_position,
        bool_or(kind IN ('keyword_only', 'positional_or_keyword')) AS by_keyword,
        list(position) FILTER (kind IS DISTINCT FROM 'keyword_only') AS positions,
        bool_and(NOT has_default) AND count(*) = overloads AND slot NOT IN ('*', '**') AS is_required,
        -- Only a decorator that passes the argument leaves this open in source code.
        source = 'source' AND bool_or(has_default IS NULL) AND slot IS NOT NULL AS is_supplied,
        nullif(array_to_string(list_sort(list_distinct(list(annotation))), ' | '), '') AS annotation,
        -- Overloads that disagree on a default leave it unknown.
        CASE WHEN min(value) = max(value) THEN arg_min(fallback, overload) FILTER (value IS NOT NULL) END AS fallback
    FROM slots
    GROUP BY subject, is_new, source, slot, overloads
)

SELECT
    subject, names, is_new, source, slot, overloads, param, position, kind, by_position, by_keyword,
    positions, is_required, is_supplied, annotation, fallback, former_name, notice
FROM merged
JOIN subjects USING (subject)

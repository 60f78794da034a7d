-- What a call to each public name may pass in one snapshot, with its overloads merged: a call
-- binds if it fits any of them.
-- grain: public name and parameter; *args and **kwargs are called * and **, whatever their names.
CREATE OR REPLACE MACRO diff_signatures(for_snapshot, among) AS TABLE
WITH shown AS (
    SELECT
        public_name, overload, position, kind, annotation, has_default, value, value_type,
        effective, effective_from, documented,
        CASE kind WHEN 'var_positional' THEN '*' WHEN 'var_keyword' THEN '**' ELSE param END AS slot,
        param,
        max(overload) OVER (PARTITION BY public_name) + 1 AS overloads
    FROM api
    WHERE snapshot_id = for_snapshot AND public_name IN (SELECT wanted FROM query_table(among))
)

SELECT
    public_name, slot, min(param) AS param, min(position) AS position, min(overloads) AS overloads,
    first(kind ORDER BY overload) AS kind,
    bool_or(kind IN ('positional_only', 'positional_or_keyword')) AS by_position,
    bool_or(kind IN ('keyword_only', 'positional_or_keyword')) AS by_keyword,
    list(DISTINCT position) FILTER (kind IS DISTINCT FROM 'keyword_only') AS positions,
    bool_and(NOT has_default) AND count(*) = min(overloads) AND slot NOT IN ('*', '**') AS is_required,
    nullif(array_to_string(list_sort(list_distinct(list(annotation))), ' | '), '') AS annotation,
    -- Overloads that disagree on a default leave it unknown.
    if(
        count(DISTINCT value) = 1,
        arg_min(
            {
                value: value, value_type: value_type, effective: effective,
                effective_from: effective_from, documented: documented
            },
            overload
        ) FILTER (value IS NOT NULL),
        NULL
    ) AS fallback
FROM shown
WHERE slot IS NOT NULL
GROUP BY public_name, slot

-- The parameters of one callable, each with the share of the library's callables that use the same
-- default.
-- grain: signature and parameter. `share_alike` is a fraction of `of_callables`, the callables that
-- take a parameter with this name. `effective` and `documented` are NULL unless they differ from
-- the written default. `signature` numbers the overloads, and is NULL if there is only one.
-- `keyword_from` is the `declared_by` of a keyword behind **kwargs.
-- The snapshot is the one that callable_release gives.
CREATE OR REPLACE MACRO callable_params(
    for_name, for_found_id, for_source := NULL, for_snapshot := NULL
) AS TABLE
WITH own AS MATERIALIZED (
    SELECT
        *,
        CASE
            WHEN kind IN ('var_positional', 'var_keyword') THEN NULL
            WHEN NOT has_default THEN 'no default'
            ELSE coalesce(value, 'value unknown')
        END AS "default",
        coalesce(merged_number(value, number), "default") AS counted_as
    FROM known_signatures(
        for_name, for_found_id,
        alone := coalesce(NOT contains(for_source::VARCHAR, '+'), for_snapshot IS NOT NULL)
    )
),

default_counts AS (
    SELECT
        param, coalesce(value, state) AS counted_as, count(*) AS alike,
        (sum(count(*)) OVER (PARTITION BY param))::BIGINT AS of_callables
    FROM chosen_params(NULL, NULL, NULL, NULL, for_found_id, 'values')
    WHERE param IN (SELECT param FROM own)
    GROUP BY param, counted_as
),

returned AS (
    SELECT callable_id, return_type FROM callables SEMI JOIN own USING (snapshot_id, callable_id)
)

SELECT
    library, version, source, public_name, module, callable_kind, overload, position, param, kind,
    annotation, has_default, "default",
    nullif(effective, value) AS effective,
    nullif(documented, value) AS documented,
    CASE WHEN (callable_kind IS DISTINCT FROM 'class') THEN return_type END AS return_type,
    CASE WHEN "default" <> 'value unknown' THEN alike / of_callables END AS share_alike,
    of_callables, choices, description, effective_when, setting,
    nullif(declared_by, 'signature') AS keyword_from,
    CASE WHEN max(overload) OVER () > 0 THEN overload + 1 END AS signature
FROM own
LEFT JOIN default_counts USING (param, counted_as)
LEFT JOIN returned USING (callable_id)
ORDER BY overload, position

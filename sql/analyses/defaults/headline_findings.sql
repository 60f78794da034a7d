-- The most notable facts about each library's defaults, as shown on the dashboard's overview. Only
-- known values other than None are compared. The meaning of the columns depends on `finding`. For
-- widest_range, `other_value` is `n` times `value`, among `of_n` numeric defaults. For odd_one_out,
-- `n` callables use `value` and only `public_name` uses `other_value`. For coin_toss, `n` of `of_n`
-- boolean defaults are `value` and `rest` are the opposite. For hidden_default, `n` callables
-- write None as the default, but `value` applies. For longest_signature, `public_name`
-- takes `n` parameters, and the first signatures of `of_n` callables take `mean` on average. For
-- none_defaults, `n` of `of_n` named parameters default to None.
-- grain: library and finding. The top finding of each kind comes first, from different libraries
-- where possible.
CREATE OR REPLACE MACRO headline_findings(
    for_library := NULL, for_version := NULL, for_source := NULL,
    for_subclass_of := NULL, api_only := true, for_snapshot := NULL
) AS TABLE
WITH value_counts AS MATERIALIZED (
    SELECT
        snapshot_id, param, value, count(*) AS uses, min(number) AS number,
        list(effective) FILTER (
            value = 'None' AND effective_when IS NULL AND effective SIMILAR TO '-?\d.*|''.+'''
        ) AS hidden,
        bool_and(value_type = 'bool') AS is_bool, bool_and(value_type = 'str') AS is_text,
        any_value(public_name) AS example  -- used only if there is exactly one
    FROM chosen_params(
        for_library, for_version, for_source, NULL, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    GROUP BY snapshot_id, param, value
),

-- Keep only names with several values. Most have one, and the later steps are expensive.
differing_values AS MATERIALIZED (
    SELECT
        value_counts.* EXCLUDE (hidden),
        -- If None is the most common default, a finding about the other values would mislead.
        coalesce(sum(uses) FILTER (value = 'None') OVER name, 0) >= max(uses) OVER name
            AS is_mostly_none
    FROM value_counts
    WHERE value IS NOT NULL
    WINDOW name AS (PARTITION BY snapshot_id, param)
    QUALIFY value <> 'None' AND count(*) FILTER (value <> 'None') OVER name > 1
),

conflicts AS MATERIALIZED (
    SELECT
        snapshot_id, param, sum(uses)::BIGINT AS use_count,
        arg_min(value, (-uses, value)) AS usual, max(uses) AS usual_uses,
        arg_min(value, uses) AS rare, arg_min(example, uses) AS outlier_name,
        -- Exclude 1 versus 1.0, and a name versus the value that it may refer to.
        min(number) < max(number) OR bool_and(is_bool) OR bool_and(is_text) AS is_real_difference,
        bool_or(is_mostly_none) AS is_mostly_none
    FROM differing_values
    GROUP BY snapshot_id, param
),

ranges AS (
    SELECT
        snapshot_id, param, sum(uses)::BIGINT AS use_count, count(*) AS choices,
        arg_min(value, (number, value)) AS smallest, arg_max(value, (number, value)) AS largest,
        max(number) / min(number) AS ratio
    FROM differing_values
    WHERE number > 0 AND isfinite(number)
    GROUP BY snapshot_id, param
),

flags AS (
    SELECT
        snapshot_id, param, min(uses) AS fewer, max(uses) AS more,
        arg_min(value, (-uses, value)) AS usual
    FROM differing_values
    WHERE value IN ('True', 'False') AND NOT is_mostly_none
    GROUP BY snapshot_id, param
    HAVING count(*) = 2
),

lengths AS (
    SELECT
        snapshot_id, max(position) + 1 AS longest,
        arg_min(public_name, (-position, public_name)) AS public_name,
        count(*) FILTER (overload = 0 AND coalesce(position, 0) = 0) AS callables,
        round(count(position) FILTER (overload = 0) / callables, 1) AS mean_params
    FROM chosen_api(
        for_library, for_version, for_source, NULL, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    GROUP BY snapshot_id
),

candidates AS (
    SELECT
        snapshot_id, 1 AS kind, 'widest_range' AS finding, param, smallest AS value,
        largest AS other_value, round(ratio)::BIGINT AS n, use_count AS of_n,
        -- A wide range is more notable if many callables take the parameter.
        log10(ratio) * ln(use_count) AS score
    FROM ranges
    WHERE choices >= headline_thresholds().min_range_values
        AND ratio >= headline_thresholds().min_range_ratio
        AND ratio <= headline_thresholds().max_range_ratio
    UNION ALL BY NAME
    SELECT
        snapshot_id, 2 AS kind, 'odd_one_out' AS finding, param, usual AS value,
        rare AS other_value, outlier_name AS public_name, usual_uses AS n, use_count AS of_n,
        -- Callables nested deep in a package are used less, so they score lower.
        use_count
            / headline_thresholds().name_part_divisor ** len(string_split(outlier_name, '.'))
            AS score
    FROM conflicts
    WHERE use_count = usual_uses + 1 AND usual_uses >= headline_thresholds().min_agreeing
        AND is_real_difference AND NOT is_mostly_none
    UNION ALL BY NAME
    SELECT
        snapshot_id, 3 AS kind, 'coin_toss' AS finding, param, usual AS value,
        CASE WHEN usual = 'True' THEN 'False' ELSE 'True' END AS other_value,
        more AS n, more + fewer AS of_n, fewer AS rest, fewer AS score
    FROM flags
    WHERE fewer >= headline_thresholds().min_minority
        AND more <= headline_thresholds().max_majority_ratio * fewer
    UNION ALL BY NAME
    SELECT
        snapshot_id, 4 AS kind, 'hidden_default' AS finding, param, applied AS value, count(*) AS n,
        n AS score
    FROM (SELECT snapshot_id, param, unnest(hidden) AS applied FROM value_counts)
    GROUP BY snapshot_id, param, applied
    HAVING n >= headline_thresholds().min_minority
    UNION ALL BY NAME
    SELECT
        snapshot_id, 5 AS kind, 'longest_signature' AS finding, public_name, longest AS n,
        callables AS of_n, mean_params AS mean, n AS score
    FROM lengths
    WHERE longest >= headline_thresholds().min_signature_length
    UNION ALL BY NAME
    SELECT
        snapshot_id, 6 AS kind, 'none_defaults' AS finding,
        (sum(uses) FILTER (value = 'None'))::BIGINT AS n, sum(uses)::BIGINT AS of_n,
        n / of_n AS share, share * ln(of_n) AS score
    FROM value_counts
    GROUP BY snapshot_id
    HAVING n > 0
),

best AS (
    SELECT candidates.*, library, version, source, distribution
    FROM candidates
    JOIN counted_releases USING (snapshot_id)
    QUALIFY row_number() OVER (PARTITION BY snapshot_id, kind ORDER BY score DESC, param) = 1
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY kind ORDER BY score DESC, library) AS place FROM best
),

spread AS (
    -- Penalize each further finding of a library, so that other libraries appear too.
    SELECT
        *,
        place + headline_thresholds().same_library_penalty
            * row_number() OVER (PARTITION BY library ORDER BY place, kind) AS penalized_rank
    FROM ranked
)

SELECT
    library, version, source, finding, param, public_name, value, other_value, n, of_n, rest, share,
    mean, distribution
FROM spread
ORDER BY row_number() OVER (PARTITION BY kind ORDER BY penalized_rank, place), kind

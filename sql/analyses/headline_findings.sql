-- The most striking facts about each library's defaults, as the dashboard opens with them.
-- grain: library and finding. The best of every kind comes first, from different libraries where
-- the data allows. Only known values other than None are compared. By finding:
--   widest_range       `value` and `other_value` are `n` times apart, among `of_n` numbers
--   odd_one_out        `n` callables choose `value`; only `public_name` chooses `other_value`
--   coin_toss          of the `of_n` that choose True or False, `n` choose `value`; `rest` do not
--   most_values        `n` different values in `of_n` callables; `value` is the commonest
--   longest_signature  `public_name` takes `n` parameters; `of_n` callables take `mean`
--                      on average, by their first signature
--   none_defaults      `n` of `of_n` known defaults are None
CREATE OR REPLACE MACRO headline_findings(
    for_library := NULL, for_version := NULL, for_source := NULL
) AS TABLE
WITH value_counts AS MATERIALIZED (
    SELECT
        snapshot_id, param, value, count(*) AS uses, min(number) AS number,
        bool_and(value_type = 'bool') AS is_bool, bool_and(value_type = 'str') AS is_text,
        any_value(public_name) AS example  -- used only where there is just one
    FROM chosen_params(for_library, for_version, for_source, NULL, NULL, 'values')
    WHERE value IS NOT NULL
    GROUP BY snapshot_id, param, value
),

-- Most names have one value, and the steps below are dear.
rival_values AS MATERIALIZED (
    SELECT
        value_counts.*,
        -- An exception among the few that do not choose None would be a half-truth.
        coalesce(sum(uses) FILTER (value = 'None') OVER name, 0) >= max(uses) OVER name
            AS is_mostly_none
    FROM value_counts
    WINDOW name AS (PARTITION BY snapshot_id, param)
    QUALIFY value <> 'None' AND count(*) FILTER (value <> 'None') OVER name > 1
),

conflicts AS MATERIALIZED (
    SELECT
        snapshot_id, param, count(*) AS choices, sum(uses)::BIGINT AS takers,
        arg_min(value, (-uses, value)) AS usual, max(uses) AS usual_uses,
        arg_min(value, uses) AS rare, arg_min(example, uses) AS odd,
        -- Not 1 against 1.0, nor a name against what it may stand for.
        min(number) < max(number) OR bool_and(is_bool) OR bool_and(is_text) AS is_real_difference,
        bool_or(is_mostly_none) AS is_mostly_none, count(number) = 0 AS has_no_number
    FROM rival_values
    GROUP BY snapshot_id, param
),

ranges AS (
    SELECT
        snapshot_id, param, sum(uses)::BIGINT AS takers, count(*) AS choices,
        arg_min(value, (number, value)) AS smallest, arg_max(value, (number, value)) AS largest,
        max(number) / min(number) AS ratio
    FROM rival_values
    WHERE number > 0 AND isfinite(number)
    GROUP BY snapshot_id, param
),

flags AS (
    SELECT
        snapshot_id, param, min(uses) AS fewer, max(uses) AS more,
        arg_min(value, (-uses, value)) AS usual
    FROM rival_values
    WHERE value IN ('True', 'False') AND NOT is_mostly_none
    GROUP BY snapshot_id, param
    HAVING count(*) = 2
),

lengths AS MATERIALIZED (
    SELECT
        snapshot_id, max(position) AS position,
        count(*) FILTER (overload = 0 AND coalesce(position, 0) = 0) AS callables,
        round(count(position) FILTER (overload = 0) / callables, 1) AS mean_params
    FROM chosen_api(for_library, for_version, for_source, NULL, NULL, 'values')
    GROUP BY snapshot_id
),

candidates AS (
    SELECT
        snapshot_id, 1 AS kind, 'widest_range' AS finding, param, smallest AS value,
        largest AS other_value, round(ratio)::BIGINT AS n, takers AS of_n,
        -- A range surprises more in a name that many callables share.
        log10(ratio) * ln(takers) AS score
    FROM ranges
    WHERE choices >= 3 AND ratio BETWEEN 100 AND 1e18
    UNION ALL BY NAME
    SELECT
        snapshot_id, 2 AS kind, 'odd_one_out' AS finding, param, usual AS value,
        rare AS other_value, odd AS public_name, usual_uses AS n, takers AS of_n,
        -- Few people meet a callable that lies deep in a package.
        takers / 3 ** len(string_split(odd, '.')) AS score
    FROM conflicts
    WHERE takers = usual_uses + 1 AND usual_uses >= 8 AND is_real_difference
        AND NOT is_mostly_none
    UNION ALL BY NAME
    SELECT
        snapshot_id, 3 AS kind, 'coin_toss' AS finding, param, usual AS value,
        CASE WHEN usual = 'True' THEN 'False' ELSE 'True' END AS other_value,
        more AS n, more + fewer AS of_n, fewer AS rest, fewer AS score
    FROM flags
    WHERE fewer >= 3 AND more <= 2 * fewer
    UNION ALL BY NAME
    SELECT
        snapshot_id, 4 AS kind, 'most_values' AS finding, param, usual AS value,
        choices AS n, takers AS of_n,
        choices + has_no_number::INTEGER / 2 AS score  -- of equals, not the widest range again
    FROM conflicts
    UNION ALL BY NAME
    SELECT
        snapshot_id, 5 AS kind, 'longest_signature' AS finding,
        min(public_name) AS public_name, position + 1 AS n, callables AS of_n, mean_params AS mean,
        n AS score
    FROM lengths
    JOIN api USING (snapshot_id, position)
    WHERE position >= 4 AND is_primary
    GROUP BY snapshot_id, position, callables, mean_params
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
    SELECT candidates.*, library, version, source
    FROM candidates
    JOIN snapshots USING (snapshot_id)
    QUALIFY row_number() OVER (PARTITION BY snapshot_id, kind ORDER BY score DESC, param) = 1
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY kind ORDER BY score DESC, library) AS place FROM best
),

spread AS (
    -- A library that leads in many kinds gives way in its later ones.
    SELECT *, place + 0.6 * row_number() OVER (PARTITION BY library ORDER BY place, kind) AS turn
    FROM ranked
)

SELECT
    library, version, source, finding, param, public_name, value, other_value, n, of_n, rest, share,
    mean
FROM spread
ORDER BY row_number() OVER (PARTITION BY kind ORDER BY turn, place), kind

-- The most striking facts about each library's defaults, as the dashboard opens with them.
-- grain: library and finding. The best of every kind comes first, from different libraries where
-- the data allows. Only known values other than None are compared. By finding:
--   widest_range       `value` and `other_value` are the extremes, `n` times apart, of `of_n` numbers
--   odd_one_out        `n` callables choose `value`; only `public_name` chooses `other_value`
--   coin_toss          of the `of_n` that choose True or False, `n` choose `value`; `rest` do not
--   most_values        `n` different values in `of_n` callables; `value` is the commonest
--   longest_signature  `public_name` takes `n` parameters; the median is `of_n`
--   none_defaults      `n` of `of_n` known defaults are None
CREATE OR REPLACE MACRO headline_findings(
    for_library := NULL, for_version := NULL, for_source := NULL
) AS TABLE
WITH value_counts AS MATERIALIZED (
    SELECT
        snapshot_id, param, value, count(*) AS uses,
        min(number) AS number, min(value_type) AS value_type, min(public_name) AS example
    FROM chosen_params(for_library, for_version, for_source, NULL, NULL, 'values')
    WHERE value IS NOT NULL
    GROUP BY snapshot_id, param, value
),

conflicts AS MATERIALIZED (
    SELECT
        snapshot_id, param, count(*) AS choices, sum(uses)::BIGINT AS takers,
        first(value ORDER BY uses DESC, value) AS usual, max(uses) AS usual_uses,
        last(value ORDER BY uses DESC, value) AS rare, last(example ORDER BY uses DESC, value) AS odd,
        -- Not 1 against 1.0, nor a name against what it may stand for.
        count(DISTINCT number) = 2 OR bool_and(value_type = 'bool') OR bool_and(value_type = 'str')
            AS is_real_difference
    FROM value_counts
    WHERE value <> 'None'
    GROUP BY snapshot_id, param
    HAVING count(*) > 1
),

ranges AS (
    SELECT
        snapshot_id, param, sum(uses)::BIGINT AS takers, count(*) AS choices,
        first(value ORDER BY number, value) AS smallest, last(value ORDER BY number, value) AS largest,
        max(number) / min(number) AS ratio
    FROM value_counts
    WHERE number > 0 AND isfinite(number)
    GROUP BY snapshot_id, param
),

flags AS (
    SELECT snapshot_id, param, min(uses) AS fewer, max(uses) AS more, first(value ORDER BY uses DESC, value) AS usual
    FROM value_counts
    WHERE value IN ('True', 'False')
    GROUP BY snapshot_id, param
    HAVING count(*) = 2
),

lengths AS (
    SELECT snapshot_id, public_name, coalesce(max(position) + 1, 0) AS params
    FROM chosen_api(for_library, for_version, for_source, NULL, NULL, 'values')
    GROUP BY snapshot_id, public_name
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
    UNION ALL BY NAME
    SELECT
        snapshot_id, 3 AS kind, 'coin_toss' AS finding, param, usual AS value,
        CASE WHEN usual = 'True' THEN 'False' ELSE 'True' END AS other_value, more AS n, more + fewer AS of_n,
        fewer AS rest, fewer AS score
    FROM flags
    WHERE fewer >= 3 AND more <= 2 * fewer
    UNION ALL BY NAME
    SELECT
        snapshot_id, 4 AS kind, 'most_values' AS finding, param, usual AS value,
        choices AS n, takers AS of_n, choices AS score
    FROM conflicts
    UNION ALL BY NAME
    SELECT
        snapshot_id, 5 AS kind, 'longest_signature' AS finding,
        min((-params, public_name))[2] AS public_name,
        max(params) AS n, quantile_disc(params, 0.5) AS of_n, n AS score
    FROM lengths
    GROUP BY snapshot_id
    HAVING n > of_n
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
    library, version, source, finding, param, public_name, value, other_value, n, of_n, rest, share
FROM spread
ORDER BY row_number() OVER (PARTITION BY kind ORDER BY turn, place), kind

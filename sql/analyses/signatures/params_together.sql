-- Parameters that appear in the same signatures. With `param`, it lists the names that appear with
-- that one. Without it, it lists pairs among each library's 40 most common names.
-- grain: library and pair of names that at least two callables take. `share` is a fraction of the
-- callables that take `param`, and `overlap` is a fraction of those that take either name.
CREATE OR REPLACE MACRO params_together(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, for_param := NULL,
    for_subclass_of := NULL, api_only := true
) AS TABLE
WITH uses AS MATERIALIZED (
    SELECT snapshot_id, public_name, param
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
),

totals AS (
    SELECT
        snapshot_id, param, count(*) AS use_count,
        row_number() OVER (
            PARTITION BY snapshot_id ORDER BY count(*) DESC, param
        ) AS popularity_rank
    FROM uses
    GROUP BY snapshot_id, param
),

first_params AS (
    SELECT snapshot_id, public_name, param, use_count, popularity_rank
    FROM uses
    JOIN totals USING (snapshot_id, param)
    WHERE CASE WHEN for_param IS NULL THEN popularity_rank <= 40 ELSE param = for_param END
),

pairs AS (
    SELECT
        snapshot_id, first_params.param, first_params.use_count, first_params.popularity_rank,
        uses.param AS other_param, count(*) AS callables
    FROM first_params
    JOIN uses USING (snapshot_id, public_name)
    WHERE uses.param <> first_params.param
    GROUP BY snapshot_id, first_params.param, first_params.use_count, first_params.popularity_rank,
        uses.param
    HAVING count(*) > 1
)

SELECT
    library, version, source, pairs.param, other_param, callables,
    pairs.use_count AS of_callables,
    callables / pairs.use_count AS share,
    callables / (pairs.use_count + other.use_count - callables) AS overlap, distribution
FROM pairs
JOIN counted_releases USING (snapshot_id)
JOIN totals AS other ON other.snapshot_id = pairs.snapshot_id AND other.param = other_param
WHERE for_param IS NOT NULL OR other.popularity_rank BETWEEN pairs.popularity_rank AND 40
ORDER BY overlap DESC, callables DESC, library, version_key, pairs.param, other_param

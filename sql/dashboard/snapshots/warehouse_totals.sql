-- How much is loaded. It counts the public callables and parameters of one release per library.
-- grain: call of this macro.
CREATE OR REPLACE MACRO warehouse_totals(
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
WITH by_library AS (
    SELECT
        choice, min(place) AS place, count(*) AS snapshots,
        greatest(count(DISTINCT version_key) FILTER (NOT is_stub), 1) AS releases
    FROM snapshot_choices(for_library := for_library)
    GROUP BY choice
),

loaded AS (
    SELECT
        count(*) AS libraries, sum(releases)::BIGINT AS releases,
        sum(snapshots)::BIGINT AS snapshots,
        array_to_string(list(choice ORDER BY place)[:2], ', ')
            || CASE WHEN count(*) > 2 THEN ', …' ELSE '' END AS names
    FROM by_library
),

counted AS (
    SELECT
        overload = 0 AND coalesce(position, 0) = 0 AS starts_callable, has_default,
        is_counted AND param IS NOT NULL AND coalesce(kind, '') NOT LIKE 'var%' AS is_param
    FROM chosen_api(for_library, for_version, for_source, NULL, for_snapshot, 'values')
),

totals AS (
    SELECT
        count(*) FILTER (starts_callable) AS callables, count(*) FILTER (is_param) AS params,
        avg(has_default::INTEGER) FILTER (is_param) AS share_optional
    FROM counted
)

SELECT libraries, snapshots, callables, params, share_optional, releases, names
FROM loaded, totals

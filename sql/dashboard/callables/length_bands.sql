-- The number of callables with each parameter count, with long signatures grouped into bins.
-- grain: bin, including empty ones. `share` is a fraction of all public callables or, if a module
-- is given, of the callables defined directly in it.
CREATE OR REPLACE MACRO length_bands(
    for_library, for_version := NULL, for_source := NULL, for_snapshot := NULL, for_module := NULL
) AS TABLE
WITH counts AS (
    SELECT least(params, 20) AS capped, count(*) AS callables
    FROM library_callables(for_library, for_version, for_source, for_snapshot)
    WHERE for_module IS NULL OR module = for_module
    GROUP BY capped
),

bands AS (
    SELECT
        length_band(capped) AS length, min(capped) AS shortest,
        coalesce(sum(callables), 0)::BIGINT AS callables
    FROM range(21) AS every (capped)
    LEFT JOIN counts USING (capped)
    GROUP BY length
)

SELECT
    length, callables, (sum(callables) OVER ())::BIGINT AS of_callables,
    callables / of_callables AS share
FROM bands
QUALIFY of_callables > 0
ORDER BY shortest

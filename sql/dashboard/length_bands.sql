-- The rows of signature_lengths, with the long ones gathered into bands.
-- grain: band, empty ones included. The share is of all public callables.
CREATE OR REPLACE MACRO length_bands(
    for_library, for_version := NULL, for_source := NULL, for_module := NULL
) AS TABLE
WITH counts AS (
    SELECT least(params, 20) AS params, callables
    FROM signature_lengths(
        for_library := for_library, for_version := for_version, for_source := for_source,
        for_module := for_module
    )
),

bands AS (
    SELECT
        length_band(params) AS length, min(params) AS shortest,
        coalesce(sum(callables), 0)::BIGINT AS callables
    FROM range(21) AS every (params)
    LEFT JOIN counts USING (params)
    GROUP BY length
)

SELECT
    length, callables, (sum(callables) OVER ())::BIGINT AS of_callables,
    callables / of_callables AS share
FROM bands
QUALIFY of_callables > 0
ORDER BY shortest

-- How much is loaded. It counts the public callables and parameters of one snapshot per library.
-- grain: call of this macro.
CREATE OR REPLACE MACRO warehouse_totals(for_library := NULL) AS TABLE
WITH loaded AS (
    SELECT count(DISTINCT library) AS libraries, count(*) AS snapshots
    FROM snapshots
    WHERE for_library IS NULL OR is_library_named(for_library, library, distribution)
),

signatures AS (
    SELECT count(*) AS callables
    FROM chosen_api(for_library, NULL, NULL, NULL, NULL, 'values')
    WHERE overload = 0 AND coalesce(position, 0) = 0
),

parameters AS (
    SELECT
        count(*) AS params, count(has_default) AS known, count(*) FILTER (has_default) AS optional
    FROM chosen_params(for_library, NULL, NULL, NULL, NULL, 'values')
)

SELECT libraries, snapshots, callables, params, optional / nullif(known, 0) AS share_optional
FROM loaded, signatures, parameters

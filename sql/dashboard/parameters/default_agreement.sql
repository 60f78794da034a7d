-- The commonest default of each name of compared_defaults, and how many callables agree with it.
-- grain: name and `used_in`. `agreeing` of its `n` known defaults are the commonest, and `share` is
-- NULL if there is only one. Shared names come first, and then each `used_in` has one in turn.
-- Within that order, the names that often have a number or a flag lead.
CREATE OR REPLACE MACRO default_agreement(
    for_libraries := NULL, for_library := NULL, for_version := NULL, for_source := NULL,
    for_snapshot := NULL, by_concept := false, by_effective := false
) AS TABLE
WITH counts AS (
    SELECT name, used_in, place, "default", count(*) AS uses, min(number) AS number
    FROM compared_defaults(
        for_libraries, for_library, for_version, for_source, for_snapshot, by_concept, by_effective
    )
    GROUP BY name, used_in, place, "default"
),

cells AS (
    SELECT
        name, used_in, arg_min("default", (-uses, "default")) AS commonest, max(uses) AS agreeing,
        sum(uses)::BIGINT AS n, CASE WHEN n > 1 THEN agreeing / n END AS share,
        count(*) FILTER (number > 0) AS positive_numbers, place,
        ln(1 + n) * CASE WHEN commonest SIMILAR TO 'True|False|-?\d.*' THEN 1 ELSE 0.3 END
            AS weight,
        count(*) OVER (PARTITION BY name) > 1 AS is_shared
    FROM counts
    GROUP BY name, used_in, place
)

SELECT * EXCLUDE (weight, is_shared)
FROM cells
ORDER BY
    CASE
        WHEN is_shared THEN 0
        ELSE row_number() OVER (PARTITION BY used_in, is_shared ORDER BY weight DESC, name)
    END,
    sum(weight) OVER (PARTITION BY name) DESC, name, place

-- The commonest default of each name of compared_defaults, and how many callables agree with it.
-- grain: name and `used_in`. `agreeing` of its `n` known defaults are the commonest, and `share` is
-- NULL if there is only one. Names that many libraries give a number or a flag come first.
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
)

SELECT
    name, used_in, arg_min("default", (-uses, "default")) AS commonest, max(uses) AS agreeing,
    sum(uses)::BIGINT AS n, CASE WHEN n > 1 THEN agreeing / n END AS share,
    count(*) FILTER (number > 0) AS positive_numbers, place
FROM counts
GROUP BY name, used_in, place
ORDER BY
    sum(ln(1 + n) * CASE WHEN commonest SIMILAR TO 'True|False|-?\d.*' THEN 1 ELSE 0.3 END)
        OVER (PARTITION BY name) DESC,
    name, place

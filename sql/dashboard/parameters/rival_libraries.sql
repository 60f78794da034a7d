-- How many callables of each library take only one of two names, only the other, or both.
-- grain: library in which a callable takes either name.
CREATE OR REPLACE MACRO rival_libraries(
    for_param, for_rival,
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
WITH takers AS (
    SELECT choice, bool_or(param = for_param) AS has_param, bool_or(param = for_rival) AS has_rival
    FROM params_of_libraries(
        for_param, for_rival, for_library, for_version, for_source, for_snapshot
    )
    GROUP BY choice, origin_id, public_name
)

SELECT
    choice AS library, count(*) FILTER (has_param) AS with_param,
    count(*) FILTER (has_rival) AS with_rival,
    count(*) FILTER (has_param AND has_rival) AS with_both,
    with_param - with_both AS only_param, with_rival - with_both AS only_rival,
    count(*) AS of_callables
FROM takers
GROUP BY choice
ORDER BY least(with_param, with_rival) DESC, of_callables DESC, library

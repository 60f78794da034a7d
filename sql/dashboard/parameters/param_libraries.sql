-- The libraries that use a parameter name, ordered by how many callables take it.
-- grain: library. `commonest` lists the most common known defaults, with their counts.
CREATE OR REPLACE MACRO param_libraries(
    for_param, for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL,
    by_effective := false
) AS TABLE
WITH counts AS (
    SELECT choice AS library, state, value, count(*) AS uses
    FROM params_of_libraries(
        for_param, NULL, for_library, for_version, for_source, for_snapshot, by_effective
    )
    GROUP BY choice, state, value
)

SELECT
    library, for_param AS param,
    sum(uses)::BIGINT AS callables,
    coalesce(sum(uses) FILTER (state = 'no default'), 0)::BIGINT AS required,
    coalesce(sum(uses) FILTER (state = 'None'), 0)::BIGINT AS default_none,
    coalesce(sum(uses) FILTER (state = 'value'), 0)::BIGINT AS default_other,
    coalesce(sum(uses) FILTER (state = 'value unknown'), 0)::BIGINT AS value_unknown,
    (list(value || ' (' || uses || ')' ORDER BY uses DESC, value) FILTER (value IS NOT NULL))[:6]
        AS commonest
FROM counts
GROUP BY library
ORDER BY callables DESC, library

-- The libraries that use a parameter name, ordered by how many callables take it.
-- grain: library. `commonest` lists the most common known defaults other than None, with their
-- counts.
CREATE OR REPLACE MACRO param_libraries(for_param) AS TABLE
WITH counts AS (
    SELECT library_choice(library, distribution) AS library, state, value, callables AS uses
    FROM param_defaults(for_param)
)

SELECT
    library, for_param AS param,
    sum(uses)::BIGINT AS callables,
    coalesce(sum(uses) FILTER (state = 'no default'), 0)::BIGINT AS required,
    coalesce(sum(uses) FILTER (state = 'None'), 0)::BIGINT AS default_none,
    coalesce(sum(uses) FILTER (state = 'value'), 0)::BIGINT AS default_other,
    coalesce(sum(uses) FILTER (state = 'value unknown'), 0)::BIGINT AS value_unknown,
    (list(value || ' (' || uses || ')' ORDER BY uses DESC, value) FILTER (state = 'value'))[:6]
        AS commonest,
    count(*) OVER () AS libraries
FROM counts
GROUP BY library
ORDER BY callables DESC, library

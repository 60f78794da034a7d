-- The libraries that use one parameter name, the one that uses it most first.
-- grain: library.
CREATE OR REPLACE MACRO param_libraries(for_param) AS TABLE
SELECT
    library, param,
    count(*) AS callables,
    count(*) FILTER (state = 'no default') AS required,
    count(*) FILTER (state = 'None') AS default_none,
    count(*) FILTER (state = 'value') AS default_other,
    count(*) FILTER (state = 'value unknown') AS value_unknown,
    count(*) OVER () AS libraries
FROM chosen_params(NULL, NULL, NULL, NULL, NULL, 'values')
JOIN snapshots USING (snapshot_id)
WHERE param = for_param
GROUP BY library, param
ORDER BY callables DESC, library

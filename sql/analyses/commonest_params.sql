-- The parameter names that most public callables take.
-- grain: library and parameter name.
CREATE OR REPLACE MACRO commonest_params(for_library := NULL) AS TABLE
SELECT
    library,
    param,
    count(*) AS callables,
    count(*) FILTER (NOT has_default) AS required,
    count(*) FILTER (value = 'None') AS default_none,
    count(*) FILTER (value <> 'None') AS default_other,
    count(*) FILTER (has_default IS NOT false AND value IS NULL) AS value_unknown
FROM counted_params
SEMI JOIN current_snapshots USING (snapshot_id)
WHERE library = coalesce(for_library, library)
    AND coalesce(kind, '') NOT IN ('var_positional', 'var_keyword')
GROUP BY library, param
ORDER BY callables DESC, library, param

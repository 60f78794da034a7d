-- Parameter names whose default differs between the callables of one library.
-- grain: library and parameter name. Only known values other than None are counted.
CREATE OR REPLACE MACRO conflicting_defaults(for_library := NULL) AS TABLE
WITH value_counts AS (
    SELECT library, param, value, count(*) AS uses
    FROM counted_params
    SEMI JOIN current_snapshots USING (snapshot_id)
    WHERE value <> 'None' AND library = coalesce(for_library, library)
    GROUP BY library, param, value
)

SELECT
    library,
    param,
    sum(uses)::BIGINT AS callables,
    count(*) AS different_values,
    list(value || ' (' || uses || ')' ORDER BY uses DESC, value)[:4] AS commonest
FROM value_counts
GROUP BY library, param
HAVING count(*) > 1
ORDER BY different_values DESC, library, param

-- How often each default is chosen for one parameter name.
-- grain: library and default; "no default" and "value unknown" are rows of their own.
CREATE OR REPLACE MACRO param_defaults(for_param, for_library := NULL) AS TABLE
WITH uses AS (
    SELECT
        library,
        value,
        CASE
            WHEN NOT has_default THEN 'no default'
            WHEN value IS NULL THEN 'value unknown'
            ELSE 'default'
        END AS state
    FROM counted_params
    SEMI JOIN current_snapshots USING (snapshot_id)
    WHERE param = for_param AND library = coalesce(for_library, library)
)

SELECT
    library, state, value,
    count(*) AS callables,
    (sum(count(*)) OVER (PARTITION BY library))::BIGINT AS of_callables
FROM uses
GROUP BY library, state, value
ORDER BY library, callables DESC, value

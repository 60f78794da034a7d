-- The parameters of the snapshots that best_known combines. If a callable has overloads,
-- `is_overloaded` is true and the first overload that shows a default is used.
-- With `only_shared`, a library that has just one such snapshot is left out.
-- grain: snapshot, public name and parameter name.
CREATE OR REPLACE MACRO combined_params(only_shared := false) AS TABLE
WITH wanted AS (
    FROM combined_snapshots QUALIFY NOT only_shared OR count(*) OVER (PARTITION BY library) > 1
)

SELECT
    snapshot_id, api.library, priority, label, public_name, full_name, overload, position, param,
    kind, annotation, has_default, value, effective, project, is_supplement,
    max(overload) OVER (PARTITION BY snapshot_id, public_name) > 0 AS is_overloaded
FROM api
JOIN wanted USING (snapshot_id)
QUALIFY row_number() OVER (
    PARTITION BY snapshot_id, public_name, param
    ORDER BY value IS NULL, has_default DESC, overload, position
) = 1

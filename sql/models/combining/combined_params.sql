-- The parameters of the snapshots that best_known combines. If a callable has overloads,
-- `is_overloaded` is true and the first overload that shows a default is used.
-- grain: snapshot, public name and parameter name.
SELECT
    snapshot_id, api.library, priority, label, public_name, full_name, overload, position, param,
    kind, annotation, has_default, value, effective, project, is_supplement,
    max(overload) OVER (PARTITION BY snapshot_id, public_name) > 0 AS is_overloaded
FROM api
JOIN combined_snapshots USING (snapshot_id)
QUALIFY row_number() OVER (
    PARTITION BY snapshot_id, public_name, param
    ORDER BY value IS NULL, has_default DESC, overload, position
) = 1

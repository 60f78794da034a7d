-- Every public name that resolves to the same signature as the given name.
-- grain: public name. The snapshot is the one that callable_release gives.
CREATE OR REPLACE MACRO callable_names(for_name, for_found_id) AS TABLE
SELECT
    public_name,
    CASE
        WHEN is_primary THEN 'counted in statistics'
        WHEN is_inherited THEN 'inherited'
        ELSE 'alias'
    END AS relation
FROM reachable_names
WHERE snapshot_id = for_found_id AND coalesce(full_name, target) IN (
    SELECT coalesce(full_name, target) FROM reachable_names
    WHERE snapshot_id = for_found_id AND public_name = for_name
)
ORDER BY is_primary DESC, is_inherited, length(public_name), public_name

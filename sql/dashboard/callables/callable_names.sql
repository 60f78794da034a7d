-- Every public name that resolves to the same signature as the given name.
-- grain: public name.
CREATE OR REPLACE MACRO callable_names(
    for_name, for_version := NULL, for_source := NULL, for_snapshot := NULL, for_found_id := NULL
) AS TABLE
SELECT
    library, public_name,
    CASE
        WHEN is_primary THEN 'counted in statistics'
        WHEN is_inherited THEN 'inherited'
        ELSE 'alias'
    END AS relation
FROM reachable_names AS names
JOIN callable_snapshot(for_name, for_version, for_source, for_snapshot, for_found_id) AS found
    USING (snapshot_id)
WHERE snapshot_id = coalesce(for_found_id, snapshot_id)
    AND coalesce(names.full_name, names.target) = coalesce(found.full_name, found.target)
ORDER BY is_primary DESC, is_inherited, length(public_name), public_name

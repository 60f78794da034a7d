-- What is deprecated in each release, once per definition, for BI tools. Filter on `standing` or
-- `version`; otherwise a notice is counted once for every loaded release.
-- release: distribution
-- grain: release and deprecated object or parameter.
-- column library: Top-level import name of the library.
-- column distribution: Name on the package index. NULL if unknown.
-- column version: Version of the release. NULL if unknown.
-- column released_at: When the version was released, in UTC. NULL if unknown.
-- column standing: 'current' for the release that represents the library in statistics, and 'other'
-- for the rest.
-- column public_name: One of the deprecated object's public names.
-- column param: The deprecated parameter. NULL if the whole object is deprecated.
-- column message: The whole message.
-- column since: Version that deprecated it. NULL if not stated.
-- column removal: Version that is to remove it. NULL if not stated.
-- column replacement: What to use instead. NULL if not stated.
-- column evidence: Where the notice was found, such as decorator, warning or docstring.
-- column names: All of its public names, each in square brackets, for a "contains" filter.
WITH releases AS (
    SELECT
        unnest(own_ids) AS snapshot_id,
        CASE
            WHEN counted_id IN (SELECT counted_id FROM chosen_snapshots()) THEN 'current'
            ELSE 'other'
        END AS standing
    FROM chosen_snapshots(for_version := 'all')
)

SELECT
    library, distribution, version, released_at, standing, public_name, param, message, since,
    removal, replacement, evidence,
    bracketed(list_sort(list(public_name) OVER (
        PARTITION BY snapshot_id, coalesce(full_name, preferred_name), param, message
    ))) AS names
FROM deprecations
JOIN releases USING (snapshot_id)
LEFT JOIN (SELECT snapshot_id, public_name, full_name FROM names) USING (snapshot_id, public_name)
JOIN (SELECT snapshot_id, distribution, released_at FROM snapshot_identity) USING (snapshot_id)
-- A deprecated alias is not the primary name of its definition, but must not be lost.
QUALIFY row_number() OVER (
    PARTITION BY snapshot_id, preferred_name, param, message
    ORDER BY is_primary DESC, length(public_name), public_name
) = 1 AND (is_primary OR NOT is_inherited)

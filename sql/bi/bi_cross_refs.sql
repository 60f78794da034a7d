-- The names that modules import from elsewhere, for BI tools. Filter on `standing` or `version`;
-- otherwise a name is counted once for every loaded release.
-- release: distribution
-- grain: snapshot, module and imported name.
-- column library: Top-level import name of the library.
-- column distribution: Name on the package index. NULL if unknown.
-- column version: Version of the release. NULL if unknown.
-- column released_at: When the version was released, in UTC. NULL if unknown.
-- column standing: 'current' for the release that represents the library in statistics, and 'other'
-- for the rest.
-- column module: Module that holds the name.
-- column name: The name as that module binds it.
-- column target: Full name of what it refers to.
-- column target_library: Top-level import name of the target.
-- column is_exported: True if the module offers the name to its users, and false if it only uses
-- it.
WITH releases AS (
    SELECT
        unnest(own_ids) AS snapshot_id,
        CASE
            WHEN counted_id IN (SELECT counted_id FROM chosen_snapshots(needs := 'cross_refs'))
                THEN 'current'
            ELSE 'other'
        END AS standing
    FROM chosen_snapshots(for_version := 'all', needs := 'cross_refs')
)

SELECT
    library, distribution, version, released_at, standing, module, name, target,
    split_part(target, '.', 1) AS target_library, exported_by IS NOT NULL AS is_exported
FROM cross_refs
JOIN releases USING (snapshot_id)
JOIN (SELECT snapshot_id, distribution, released_at FROM snapshot_identity) USING (snapshot_id)

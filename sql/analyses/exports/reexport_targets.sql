-- Where the names that modules re-export are defined.
-- grain: exporting module and module or class that contains the targets. `share` is a fraction of
-- the exporting module's re-exports.
-- needs: cross_refs
CREATE OR REPLACE MACRO reexport_targets(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL
) AS TABLE
WITH counts AS (
    SELECT snapshot_id, module, target_module, count(*) AS reexports
    FROM chosen_refs(for_library, for_version, for_source, for_module, for_snapshot)
    WHERE exported_by IS NOT NULL
    GROUP BY snapshot_id, module, target_module
)

SELECT
    library, version, source, module, target_module, reexports,
    (sum(reexports) OVER (PARTITION BY snapshot_id, module))::BIGINT AS of_reexports,
    reexports / of_reexports AS share, distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
ORDER BY reexports DESC, library, version_key, module, target_module

-- Where the names that modules re-export are defined.
-- grain: snapshot, exporting module and the scope that holds the targets.
CREATE OR REPLACE MACRO reexport_targets(for_library := NULL) AS TABLE
SELECT
    snapshot_id, library, version, source, module,
    regexp_replace(target, '\.[^.]*$', '') AS target_module,
    count(*) AS reexports
FROM cross_refs
WHERE exported_by IS NOT NULL AND library = coalesce(for_library, library)
GROUP BY snapshot_id, library, version, source, module, target_module
ORDER BY reexports DESC, module, target_module

-- The cross-references that statistics count, each with the module or class that contains its
-- target.
-- grain: name that refers to a definition elsewhere.
CREATE OR REPLACE MACRO chosen_refs(
    for_library, for_version, for_source, for_module, for_snapshot
) AS TABLE
SELECT
    snapshot_id, module, name, target, exported_by,
    regexp_replace(target, '\.[^.]*$', '') AS target_module
FROM cross_refs
SEMI JOIN chosen_snapshots(
    for_library := for_library, for_version := for_version, for_source := for_source,
    for_snapshot := for_snapshot, needs := 'cross_refs'
) USING (snapshot_id)
WHERE for_module IS NULL OR is_under(module, for_module)

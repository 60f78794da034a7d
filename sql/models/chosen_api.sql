-- The rows of `api` that statistics count: one public name per callable, without properties.
-- `for_module` keeps the callables that are defined in, or publicly named under, that module or its
-- submodules.
-- grain: parameter of a signature.
CREATE OR REPLACE MACRO chosen_api(
    for_library, for_version, for_source, for_module, for_snapshot, needs
) AS TABLE
SELECT api.*
FROM api
SEMI JOIN chosen_snapshots(
    for_library := for_library, for_version := for_version, for_source := for_source,
    for_snapshot := for_snapshot, needs := needs
) USING (snapshot_id)
WHERE is_primary
    AND callable_kind IS DISTINCT FROM 'property'
    AND (for_module IS NULL OR is_under(module, for_module) OR is_under(public_name, for_module))

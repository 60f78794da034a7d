-- The rows of `api` that statistics count: one public name per callable, without properties.
-- `for_module` keeps the callables that are defined in, or publicly named under, that module or its
-- submodules. `snapshot_id` is a key of counted_releases, and `origin_id` one of `snapshots`.
-- grain: parameter of a signature.
CREATE OR REPLACE MACRO chosen_api(
    for_library, for_version, for_source, for_module, for_snapshot, needs
) AS TABLE
SELECT *
FROM (SELECT *, snapshot_id AS origin_id FROM api UNION ALL BY NAME FROM merged_api)
SEMI JOIN (
    SELECT counted_id AS snapshot_id
    FROM chosen_snapshots(
        for_library := for_library, for_version := for_version, for_source := for_source,
        for_snapshot := for_snapshot, needs := needs
    )
) USING (snapshot_id)
WHERE is_primary
    AND callable_kind IS DISTINCT FROM 'property'
    AND (for_module IS NULL OR is_under(module, for_module) OR is_under(public_name, for_module))

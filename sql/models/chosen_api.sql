-- The rows of `api` that statistics count: one public name per callable, without properties.
-- A keyword behind **kwargs counts where it is declared, and not where it is only forwarded.
-- `for_module` keeps the callables that are defined in, or exported by, that module or its
-- submodules. `for_subclass_of` keeps a class, its subclasses and their methods. `api_only` keeps
-- what users reach from the library's entry points, unless `for_module` is itself implementation.
-- `snapshot_id` is a key of counted_releases, and `origin_id` one of `snapshots`.
-- grain: parameter of a signature.
CREATE OR REPLACE MACRO chosen_api(
    for_library, for_version, for_source, for_module, for_snapshot, needs,
    for_subclass_of := NULL, api_only := true
) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT counted_id AS snapshot_id
    FROM chosen_snapshots(
        for_library := for_library, for_version := for_version, for_source := for_source,
        for_snapshot := for_snapshot, needs := needs
    )
),

exported_by_module AS (
    SELECT snapshot_id || full_name AS definition
    FROM names
    WHERE for_module IS NOT NULL AND is_under(public_name, for_module)
        AND is_exported IS NOT false AND NOT is_inherited AND full_name IS NOT NULL
)

SELECT *
-- DuckDB would not carry one join with `chosen` into the joins behind `api`.
FROM (
    SELECT *, snapshot_id AS origin_id FROM api JOIN chosen USING (snapshot_id)
    UNION ALL BY NAME
    FROM merged_api JOIN chosen USING (snapshot_id)
)
WHERE is_primary
    AND declared_by IS DISTINCT FROM 'forwarding'
    AND callable_kind IS DISTINCT FROM 'property'
    AND (
        is_exported IS NOT false OR NOT api_only::BOOLEAN
        OR origin_id IN (
            SELECT snapshot_id FROM names WHERE public_name = for_module AND NOT is_exported
        )
    )
    AND (
        for_module IS NULL OR is_under(module, for_module) OR is_under(public_name, for_module)
        OR origin_id || full_name IN (FROM exported_by_module)
    )
    AND (
        for_subclass_of IS NULL
        OR origin_id || full_name IN (
            SELECT snapshot_id || full_name FROM subclass_members(for_subclass_of)
        )
    )

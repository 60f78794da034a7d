-- How one parameter name is annotated. Catalogs contain no annotations, so they are excluded.
-- The library's type aliases count as what they stand for, unless `as_written` is true.
-- grain: library and annotation, which is NULL for unannotated parameters. `share` is a fraction of
-- the callables that take the parameter.
-- needs: signatures
CREATE OR REPLACE MACRO param_annotations(
    for_param,
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL,
    for_subclass_of := NULL, api_only := true, as_written := false
) AS TABLE
WITH counts AS (
    SELECT
        snapshot_id,
        CASE WHEN as_written::BOOLEAN THEN annotation ELSE resolved_annotation END AS spelling,
        count(*) AS callables
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'signatures',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    WHERE param = for_param
    GROUP BY snapshot_id, spelling
)

SELECT
    library, version, source, spelling AS annotation, callables,
    (sum(callables) OVER (PARTITION BY snapshot_id))::BIGINT AS of_callables,
    callables / of_callables AS share, distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
ORDER BY library, version_key, callables DESC, annotation

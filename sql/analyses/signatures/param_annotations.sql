-- How one parameter name is annotated. Catalogs contain no annotations, so they are excluded.
-- grain: library and annotation, which is NULL for unannotated parameters. `share` is a fraction of
-- the callables that take the parameter.
-- needs: signatures
CREATE OR REPLACE MACRO param_annotations(
    for_param,
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL
) AS TABLE
WITH counts AS (
    SELECT snapshot_id, annotation, count(*) AS callables
    FROM chosen_params(for_library, for_version, for_source, for_module, for_snapshot, 'signatures')
    WHERE param = for_param
    GROUP BY snapshot_id, annotation
)

SELECT
    library, version, source, annotation, callables,
    (sum(callables) OVER (PARTITION BY snapshot_id))::BIGINT AS of_callables,
    callables / of_callables AS share, distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
ORDER BY library, version_key, callables DESC, annotation

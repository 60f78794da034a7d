-- The share of parameters that have an annotation. Catalogs contain no annotations, so they are
-- excluded.
-- grain: module, or library if per_module is false. `share` is `annotated` divided by `params`.
-- needs: signatures
CREATE OR REPLACE MACRO annotation_coverage(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, per_module := true,
    for_subclass_of := NULL, api_only := true
) AS TABLE
WITH counts AS (
    SELECT
        snapshot_id,
        CASE WHEN per_module::BOOLEAN THEN module END AS scope,
        count(*) AS params,
        count(annotation) AS annotated
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'signatures',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    WHERE declared_by = 'signature'
    GROUP BY snapshot_id, scope
)

SELECT
    library, version, source, scope AS module, params, annotated, annotated / params AS share,
    distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
ORDER BY library, version_key, params DESC, scope

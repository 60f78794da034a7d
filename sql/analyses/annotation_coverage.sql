-- The share of public parameters that have an annotation. Catalogs do not tell, and are left out.
-- grain: snapshot and module.
CREATE OR REPLACE MACRO annotation_coverage(for_library := NULL) AS TABLE
SELECT
    snapshot_id, library, version, source, module,
    count(*) AS params,
    count(annotation) AS annotated,
    count(annotation) / count(*) AS share
FROM counted_params
WHERE source <> 'catalog' AND library = coalesce(for_library, library)
GROUP BY snapshot_id, library, version, source, module
ORDER BY library, snapshot_id, params DESC, module

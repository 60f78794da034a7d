-- The size and style of the public API in every loaded release. Catalogs contain no annotations or
-- parameter kinds, so they are excluded.
-- grain: release. `share_annotated` is a fraction of `params`, and `share_keyword_only` of the
-- parameters whose kind is known. `growth` is the change in `callables` since the row before.
-- needs: signatures
CREATE OR REPLACE MACRO api_growth(for_library := NULL, for_module := NULL) AS TABLE
WITH releases AS (
    SELECT
        counted_id AS snapshot_id, library, project, distribution, version, version_key, source,
        released_at
    FROM chosen_snapshots(for_library := for_library, for_version := 'all', needs := 'signatures')
    JOIN (SELECT snapshot_id, released_at FROM snapshot_identity) USING (snapshot_id)
    WHERE version IS NOT NULL
),

counted AS (
    SELECT
        snapshot_id, public_name, annotation, kind,
        is_counted AND param IS NOT NULL AND coalesce(kind, '') NOT LIKE 'var%'
        AND declared_by = 'signature' AS is_param
    FROM chosen_api(for_library, 'all', NULL, for_module, NULL, 'signatures')
),

sizes AS (
    SELECT
        snapshot_id, count(DISTINCT public_name) AS callables, count(*) FILTER (is_param) AS params,
        count(annotation) FILTER (is_param) AS annotated,
        count(*) FILTER (is_param AND kind = 'keyword_only') AS keyword_only,
        count(kind) FILTER (is_param) AS with_kind
    FROM counted
    GROUP BY snapshot_id
)

SELECT
    library, version, released_at, callables,
    callables - lag(callables) OVER (PARTITION BY library, project ORDER BY version_key) AS growth,
    params, annotated, annotated / nullif(params, 0) AS share_annotated, keyword_only,
    keyword_only / nullif(with_kind, 0) AS share_keyword_only, source, distribution
FROM releases
JOIN sizes USING (snapshot_id)
ORDER BY library, project, version_key

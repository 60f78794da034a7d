-- The snapshot that represents each library in a statistic: the newest one that contains the data
-- named by `needs`. That is 'values' (default values; a snapshot without them is used only if there
-- is no other), 'signatures' (annotations and parameter kinds) or 'cross_refs'. Pass the version
-- 'all' to get one snapshot for every release.
-- grain: library, or release of a library.
CREATE OR REPLACE MACRO chosen_snapshots(
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL,
    needs := 'values'
) AS TABLE
WITH cache_sizes AS (
    -- Caches without a version cannot be ordered by release, so the largest one is used.
    SELECT snapshot_id, count(*) AS size
    FROM (
        SELECT snapshot_id FROM modules WHERE version IS NULL AND needs <> 'cross_refs'
        UNION ALL
        SELECT snapshot_id FROM cross_refs WHERE version IS NULL AND needs = 'cross_refs'
    )
    GROUP BY snapshot_id
)

SELECT snapshot_id, library, version, source, origin, knows_defaults, version_key
FROM snapshots
LEFT JOIN cache_sizes USING (snapshot_id)
WHERE (for_library IS NULL OR is_library_named(for_library, library, distribution))
    AND (
        coalesce(for_version::VARCHAR, 'all') = 'all'
        OR plain_version(version) = plain_version(for_version)
    )
    AND (for_source IS NULL OR source = for_source)
    AND (for_snapshot IS NULL OR snapshot_id = for_snapshot)
    AND (needs = 'values' OR source <> 'catalog')
QUALIFY row_number() OVER (
    PARTITION BY library, CASE WHEN for_version::VARCHAR = 'all' THEN version_key END
    ORDER BY
        knows_defaults AND needs = 'values' DESC,
        version_key DESC NULLS LAST,
        source_rank(source),
        CASE WHEN source = 'mypy' THEN size END DESC NULLS LAST,
        loaded_at DESC,
        snapshot_id
) = 1

-- The loaded snapshots, with counts of their callables, parameters, defaults and warnings.
-- release: snapshot_id
-- grain: snapshot.
WITH counts AS (
    SELECT snapshot_id, 'callables' AS what, count(*) AS n FROM callables GROUP BY snapshot_id
    UNION ALL
    SELECT snapshot_id, 'params', count(*) FROM params GROUP BY snapshot_id
    UNION ALL
    SELECT snapshot_id, 'defaults', count(*) FROM defaults GROUP BY snapshot_id
    UNION ALL
    SELECT snapshot_id, 'warnings', count(*) FILTER (severity <> 'info')
    FROM diagnostics GROUP BY snapshot_id
)

SELECT
    library, version, source,
    coalesce(max(n) FILTER (what = 'callables'), 0) AS callables,
    coalesce(max(n) FILTER (what = 'params'), 0) AS params,
    coalesce(max(n) FILTER (what = 'defaults'), 0) AS defaults,
    coalesce(max(n) FILTER (what = 'warnings'), 0) AS warnings,
    origin, snapshot_id
FROM snapshots
LEFT JOIN counts USING (snapshot_id)
GROUP BY snapshot_id, library, version, version_key, source, origin
ORDER BY library, version_key NULLS FIRST, source, origin

-- The loaded snapshots, with counts of their callables, parameters, defaults and warnings.
-- release: snapshot_id
-- grain: snapshot.
WITH warned AS (
    SELECT snapshot_id, count(*) AS warnings FROM diagnostics WHERE severity <> 'info'
    GROUP BY snapshot_id
)

SELECT
    library, version, source, callables, params, defaults, coalesce(warnings, 0) AS warnings,
    origin, snapshot_id
FROM snapshots
JOIN snapshot_facts USING (snapshot_id)
LEFT JOIN warned USING (snapshot_id)
ORDER BY library, version_key NULLS FIRST, source, origin

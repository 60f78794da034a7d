-- How many callables give a parameter each default, in every loaded release of one library. Without
-- a library, it is the one that uses the name most. It is empty unless there are two releases.
-- grain: default and release, also where `n` is 0. The commonest default comes first.
CREATE OR REPLACE MACRO param_trend(
    for_param, for_library := NULL, for_source := NULL, by_effective := false
) AS TABLE
WITH releases AS MATERIALIZED (
    SELECT counted_id, library, project, distribution, version, version_key, released_at
    FROM chosen_snapshots(
        for_library := for_library, for_version := 'all', for_source := for_source
    )
    JOIN (SELECT snapshot_id, released_at FROM snapshot_identity) USING (snapshot_id)
    WHERE version IS NOT NULL
    QUALIFY count(*) OVER (PARTITION BY library, project) > 1
),

counts AS MATERIALIZED (
    SELECT
        counted_id, library, project, coalesce(value, state) AS "default", count(*) AS n,
        n / sum(n) OVER (PARTITION BY counted_id) AS share
    FROM chosen_params(
        for_library, 'all', for_source, NULL, NULL, 'values', by_effective := by_effective
    )
    JOIN releases ON counted_id = snapshot_id
    WHERE param = for_param
    GROUP BY counted_id, library, project, "default"
),

heaviest_user AS (
    SELECT library, project FROM counts GROUP BY library, project
    ORDER BY max(n / share) DESC, library, project
    LIMIT 1
)

SELECT
    library, distribution, "default", version, released_at, coalesce(n, 0) AS n, share,
    version_key AS place
FROM (SELECT DISTINCT library, project, "default" FROM counts)
JOIN heaviest_user USING (library, project)
JOIN releases USING (library, project)
LEFT JOIN counts USING (counted_id, library, project, "default")
ORDER BY sum(counts.n) OVER (PARTITION BY "default") DESC, "default", version_key

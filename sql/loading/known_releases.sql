-- The rows of the table `releases`, before `is_compared` is set.
-- grain: release, or the snapshots of a project that have no version.
WITH loaded AS (
    SELECT
        library, min(distribution) AS distribution, project, min(version) AS version, version_key,
        min(released_at) FILTER (version IS NOT NULL) AS released_at,
        bool_or(snapshot_id IN (SELECT unnest(own_ids) FROM chosen_snapshots())) AS is_current,
        CASE
            WHEN version_key IS NOT NULL AND NOT bool_or(is_supplement) THEN
                row_number() OVER (PARTITION BY library, project ORDER BY version_key NULLS LAST)
        END AS ordinal,
        list(snapshot_id ORDER BY source_rank(source), loaded_at DESC, snapshot_id) AS snapshot_ids,
        any_value(known_as) AS known_as
    FROM snapshot_identity
    JOIN (SELECT snapshot_id, known_as FROM snapshot_facts) USING (snapshot_id)
    GROUP BY library, project, version_key
),

-- The distribution of the newest release stands for a project that has several, such as builds.
listed AS (
    SELECT library, project, distribution, known_as, listed_releases.* EXCLUDE (listed_as)
    FROM (
        SELECT library, project, distribution, known_as, plain_name(distribution) AS listed_as
        FROM loaded
        WHERE listed_as IN (SELECT listed_as FROM listed_releases)
        QUALIFY row_number() OVER (PARTITION BY library, project ORDER BY version_key DESC) = 1
    )
    JOIN listed_releases USING (listed_as)
),

-- A build such as 2.6.0+cpu is the index's release 2.6.0.
matched AS (
    SELECT loaded.*, coalesce(listed.version_key, loaded.version_key) AS listed_key
    FROM loaded
    LEFT JOIN listed
        ON listed.library = loaded.library AND listed.project = loaded.project
        AND contains(loaded.version, '+') AND listed.version = split_part(loaded.version, '+', 1)
)

SELECT
    library, coalesce(matched.distribution, listed.distribution) AS distribution, project,
    coalesce(matched.version, listed.version) AS version,
    coalesce(matched.version_key, listed_key) AS version_key,
    coalesce(matched.released_at, listed.released_at) AS released_at,
    snapshot_ids IS NOT NULL AS is_loaded, is_yanked, coalesce(is_current, false) AS is_current,
    false AS is_compared, ordinal, coalesce(snapshot_ids, []) AS snapshot_ids,
    coalesce(matched.known_as, listed.known_as) AS known_as
FROM matched
FULL JOIN (SELECT *, version_key AS listed_key FROM listed) AS listed
    USING (library, project, listed_key)
ORDER BY library, project, version_key

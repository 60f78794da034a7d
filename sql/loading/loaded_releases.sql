-- The rows of the table `releases`, before `is_compared` is set.
-- grain: release, or the snapshots of a project that have no version.
SELECT
    library, min(distribution) AS distribution, project, min(version) AS version, version_key,
    min(released_at) FILTER (version IS NOT NULL) AS released_at, true AS is_loaded,
    bool_or(snapshot_id IN (SELECT unnest(own_ids) FROM chosen_snapshots())) AS is_current,
    false AS is_compared,
    CASE
        WHEN version_key IS NOT NULL AND NOT bool_or(is_supplement)
            THEN row_number() OVER (PARTITION BY library, project ORDER BY version_key NULLS LAST)
    END AS ordinal,
    list(snapshot_id ORDER BY source_rank(source), loaded_at DESC, snapshot_id) AS snapshot_ids,
    any_value(known_as) AS known_as
FROM snapshot_identity
JOIN (SELECT snapshot_id, known_as FROM snapshot_facts) USING (snapshot_id)
GROUP BY library, project, version_key
ORDER BY library, project, version_key

-- The snapshots of the project that has a public name, newest release first. `for_version` keeps
-- those that are counted with one release, and the dumps without a version.
-- grain: snapshot. `has_name` says whether it has the name, and `in_release` whether any snapshot
-- of its release has.
CREATE OR REPLACE MACRO callable_releases(for_name, for_version := NULL) AS TABLE
WITH marked AS (
    SELECT
        labelled_snapshots.*, is_complete, full_name, target, target IS NOT NULL AS has_name,
        bool_or(has_name) OVER (PARTITION BY library, project, version_key) AS in_release,
        for_version IS NULL OR snapshot_id IN (
            SELECT unnest(member_ids) FROM snapshot_groups
            WHERE plain_version(snapshot_groups.version) = plain_version(for_version)
        ) AS is_counted
    FROM labelled_snapshots
    JOIN (SELECT snapshot_id, is_complete FROM snapshots) USING (snapshot_id)
    LEFT JOIN (
        SELECT snapshot_id, full_name, target FROM reachable_names WHERE public_name = for_name
    ) USING (snapshot_id)
    QUALIFY bool_or(has_name) OVER (PARTITION BY library, project)
)

SELECT *, version || CASE WHEN in_release THEN '' ELSE ' (absent)' END AS release
FROM marked
WHERE is_counted OR version IS NULL
ORDER BY place

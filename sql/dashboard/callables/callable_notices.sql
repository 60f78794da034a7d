-- What to know about a callable before reading its signature: that a later release removed it, that
-- it is deprecated, and what it does.
-- grain: notice.
CREATE OR REPLACE MACRO callable_notices(
    for_name, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
WITH found AS MATERIALIZED (
    SELECT snapshot_id, target, library, project, version, version_key
    FROM callable_snapshot(for_name, for_version, for_source, for_snapshot)
    JOIN snapshot_identity USING (snapshot_id)
),

-- A name may also go with the class or module that holds it.
removals AS (
    SELECT
        describe_interval(pairs.old_version, pairs.new_version, previous_version, NULL) AS text,
        pairs.old_version AS version
    FROM changes
    JOIN release_pairs AS pairs USING (old_id, new_id)
    JOIN found USING (project)
    JOIN snapshots ON snapshots.snapshot_id = new_id
    WHERE change = 'name_removed' AND is_proven AND pairs.version_key > found.version_key
        AND list_bool_or(list_transform(names, lambda gone: is_under(for_name, gone)))
    ORDER BY pairs.version_key
    LIMIT 1
),

summaries AS (
    SELECT snapshot_id, full_name AS target, summary FROM classes
    UNION ALL
    SELECT snapshot_id, full_name, summary FROM callables
)

SELECT 1 AS place, 'removed' AS kind, text, version FROM removals
UNION ALL
SELECT 2, 'deprecated', message, coalesce(found.version, 'this release')
FROM deprecations JOIN found USING (snapshot_id)
WHERE public_name = for_name AND param IS NULL
UNION ALL
SELECT 3, 'summary', min(summary), NULL
FROM summaries SEMI JOIN found USING (snapshot_id, target)
HAVING count(summary) > 0
ORDER BY place

-- What to know about a callable before reading its signature: that a later release removed it, that
-- it is deprecated, and what it does.
-- grain: notice. The snapshot and the target are those that callable_release gives.
CREATE OR REPLACE MACRO callable_notices(for_name, for_found_id, for_found_target := NULL) AS TABLE
WITH later_pairs AS MATERIALIZED (
    SELECT old_id, new_id, pairs.version_key
    FROM release_pairs AS pairs
    JOIN snapshot_identity AS found USING (project)
    WHERE found.snapshot_id = for_found_id AND pairs.version_key > found.version_key
),

later_removals AS MATERIALIZED (
    SELECT changes.*, version_key
    FROM changes
    JOIN later_pairs USING (old_id, new_id)
    WHERE change = 'name_removed' AND is_proven
),

-- A name may also go with the class or module that holds it.
removals AS (
    SELECT
        describe_interval(old_version, new_version, changed_in, is_exact, noted_by) AS text,
        old_version AS version
    FROM later_removals
    WHERE list_bool_or(list_transform(names, lambda gone: is_under(for_name, gone)))
    ORDER BY version_key
    LIMIT 1
),

summaries AS (
    SELECT snapshot_id, full_name AS target, summary FROM classes
    UNION ALL
    SELECT snapshot_id, full_name, summary FROM callables
)

SELECT 1 AS place, 'removed' AS kind, text, version FROM removals
UNION ALL
SELECT 2, 'deprecated', message, coalesce(version, 'this release')
FROM deprecations
WHERE snapshot_id = for_found_id AND public_name = for_name AND param IS NULL
UNION ALL
SELECT 3, 'summary', min(summary), NULL
FROM summaries
WHERE snapshot_id = for_found_id AND target = for_found_target
HAVING count(summary) > 0
ORDER BY place

-- What to know about a callable before reading its signature: that the chosen release or the later
-- ones lack it, that it is deprecated, and what it does.
-- grain: notice. The snapshot and the target are those that callable_release gives.
CREATE OR REPLACE MACRO callable_notices(
    for_name, for_version := NULL, for_found_id := NULL, for_found_target := NULL
) AS TABLE
-- A partial dump does not show that a name is absent.
WITH steps AS (
    SELECT
        version_key, min(version) AS version, bool_or(has_name) AS is_there,
        lag(min(version)) OVER by_release AS earlier,
        lag(is_there) OVER by_release AS was_there,
        bool_or(plain_version(version) = plain_version(for_version)) AS is_chosen
    FROM callable_releases(for_name)
    WHERE version IS NOT NULL AND NOT is_supplement AND (has_name OR is_complete)
    GROUP BY version_key
    WINDOW by_release AS (ORDER BY version_key)
),

-- A name may also go with the class or module that holds it.
proven AS (
    SELECT
        new_version AS version,
        min(describe_interval(old_version, new_version, changed_in, is_exact, noted_by)) AS dated
    FROM changes
    WHERE library IN (split_part(for_name, '.', 1), 'stdlib') AND is_proven
        AND change IN ('name_added', 'name_removed')
        AND list_bool_or(list_transform(names, lambda name: is_under(for_name, name)))
    GROUP BY new_version
),

events AS (
    SELECT
        *, CASE WHEN is_there THEN 'added ' ELSE 'removed ' END
            || coalesce(dated, describe_interval(earlier, version, NULL, false, NULL)) AS text,
        version_key > (SELECT min(version_key) FROM steps WHERE is_chosen) AS is_later
    FROM steps
    LEFT JOIN proven USING (version)
    WHERE is_there <> was_there
),

summaries AS (
    SELECT snapshot_id, full_name AS target, summary FROM classes
    UNION ALL
    SELECT snapshot_id, full_name, summary FROM callables
)

SELECT
    1 AS place, 'absent' AS kind,
    coalesce('It was ' || string_agg(text, ' and ' ORDER BY version_key), 'Another input has it')
        AS text,
    coalesce('Release ' || for_version, 'This input') AS version
FROM events
HAVING for_found_id IS NULL
UNION ALL
SELECT 1, CASE WHEN dated IS NULL THEN 'missing' ELSE 'removed' END, text, earlier
FROM events
WHERE for_found_id IS NOT NULL AND is_later AND NOT is_there
    AND version_key = (SELECT max(version_key) FROM events)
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

-- The counts of `release_pairs`, split by the release that made the changes. `is_pair` marks one
-- row of each pair, also if nothing changed in it. A release without a date takes the pair's.
-- grain: two consecutive loaded releases, and a release after the first and by the second.
CREATE OR REPLACE MACRO dated_counts(for_library := NULL) AS TABLE
WITH pairs AS MATERIALIZED (FROM chosen_pairs(for_library)),

counts AS (
    SELECT
        new_id, changed_in, min(changed_at) AS changed_at, bool_or(is_pair) AS is_pair,
        count(*) FILTER (severity = 'breaking') AS breaking,
        count(*) FILTER (severity = 'silent') AS silent,
        count(*) FILTER (severity = 'silent' AND change = 'default_changed') AS default_changes
    FROM (
        SELECT new_id, changed_in, changed_at, true AS is_pair FROM pairs
        UNION ALL BY NAME
        SELECT new_id, changed_in, changed_at, false AS is_pair, severity, change
        FROM changes
        SEMI JOIN pairs USING (new_id)
        WHERE severity <> 'info'
    )
    GROUP BY new_id, changed_in
)

SELECT
    library, project, distribution, old_id, old_version, new_version, version_key, callables,
    defaults,
    counts.* REPLACE (
        coalesce(counts.changed_at, pairs.changed_at) AS changed_at,
        CASE WHEN defaults IS NOT NULL THEN counts.default_changes END AS default_changes
    )
FROM pairs
JOIN counts USING (new_id)

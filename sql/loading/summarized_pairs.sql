-- The rows of `release_pairs` for `requested_pairs`, once the diff has given `listed_changes`.
-- grain: two consecutive loaded releases of one library and project.
WITH sizes AS (
    SELECT
        snapshot_id AS old_id, count(DISTINCT row_key) AS callables,
        count(value) FILTER (is_counted) AS defaults
    FROM compared_names
    JOIN compared_snapshots USING (snapshot_key)
    JOIN signature_params USING (signature_key)
    WHERE is_primary AND overload IS NOT NULL
        AND (callable_kind IS DISTINCT FROM 'property' OR compared_names.kind = 'class')
    GROUP BY snapshot_id
),

counts AS (
    SELECT
        pair, count(*) AS changes,
        count(*) FILTER (severity = 'breaking') AS breaking,
        count(*) FILTER (severity = 'silent') AS silent,
        count(*) FILTER (severity = 'silent' AND change = 'default_changed') AS default_changes
    FROM listed_changes
    GROUP BY pair
),

without_values AS (SELECT snapshot_id FROM snapshots WHERE NOT knows_defaults)

SELECT
    requested_pairs.* EXCLUDE (pair),
    CASE
        WHEN release_numbers(old_version)[1] <> release_numbers(new_version)[1] THEN 'major'
        WHEN release_numbers(old_version)[2] <> release_numbers(new_version)[2] THEN 'minor'
        ELSE 'patch'
    END AS step,
    coalesce(sizes.callables, 0) AS callables,
    CASE
        WHEN old_id NOT IN (FROM without_values) AND new_id NOT IN (FROM without_values)
            THEN coalesce(sizes.defaults, 0)
    END AS defaults,
    coalesce(counts.changes, 0) AS changes, coalesce(counts.breaking, 0) AS breaking,
    coalesce(counts.silent, 0) AS silent,
    CASE
        WHEN old_id NOT IN (FROM without_values) AND new_id NOT IN (FROM without_values)
            THEN coalesce(counts.default_changes, 0)
    END AS default_changes
FROM requested_pairs
LEFT JOIN sizes USING (old_id)
LEFT JOIN counts USING (pair)

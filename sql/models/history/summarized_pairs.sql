-- Internal. The rows for `release_pairs` of the pairs that it lacks, once `changes` has theirs.
-- grain: two consecutive loaded releases of one library and project.
WITH missing AS (FROM consecutive_releases ANTI JOIN release_pairs USING (old_id, new_id)),

sizes AS (
    SELECT
        snapshot_id AS old_id, count(DISTINCT public_name) AS callables,
        count(value) FILTER (is_counted) AS defaults
    FROM api
    WHERE snapshot_id IN (SELECT old_id FROM missing)
        AND is_primary AND callable_kind IS DISTINCT FROM 'property'
    GROUP BY snapshot_id
),

counts AS (
    SELECT
        old_id, new_id, count(*) AS changes,
        count(*) FILTER (severity = 'breaking') AS breaking,
        count(*) FILTER (severity = 'silent') AS silent,
        count(*) FILTER (severity = 'silent' AND change = 'default_changed') AS default_changes
    FROM changes
    SEMI JOIN missing USING (old_id, new_id)
    GROUP BY old_id, new_id
),

without_values AS (SELECT snapshot_id FROM snapshots WHERE NOT knows_defaults)

SELECT
    missing.*,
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
FROM missing
LEFT JOIN sizes USING (old_id)
LEFT JOIN counts USING (old_id, new_id)

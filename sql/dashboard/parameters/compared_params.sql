-- How each parameter name is used in two snapshots, which may be of different libraries.
-- grain: parameter name. A share is a fraction of that snapshot's public callables. The usual
-- default is the value used by more than half of the callables whose default for the name is known
-- and not None. `library`, `version` and `source` describe the new snapshot, unless only the old
-- one has the name.
CREATE OR REPLACE MACRO compared_params(for_old, for_new) AS TABLE
-- One pass over chosen_api counts both the callables and their parameters.
WITH counts AS MATERIALIZED (
    SELECT
        snapshot_id, param,
        CASE
            WHEN has_default IS NOT false THEN nullif(merged_number(value, number), 'None')
        END AS chosen,
        count(*) FILTER (is_counted AND coalesce(kind, '') NOT LIKE 'var%') AS uses,
        count(*) FILTER (overload = 0 AND coalesce(position, 0) = 0) AS starts
    FROM (
        FROM chosen_api(NULL, NULL, NULL, NULL, for_old, 'values')
        UNION ALL
        FROM chosen_api(NULL, NULL, NULL, NULL, for_new, 'values')
    )
    WHERE (SELECT count(*) FROM snapshots WHERE snapshot_id IN (for_old, for_new)) = 2
    GROUP BY snapshot_id, param, chosen
),

totals AS (SELECT snapshot_id, sum(starts) AS of_callables FROM counts GROUP BY snapshot_id),

usual_defaults AS (
    SELECT
        snapshot_id, param, sum(uses)::BIGINT AS callables,
        sum(uses) FILTER (chosen IS NOT NULL) AS with_value,
        max(uses) FILTER (chosen IS NOT NULL) AS most,
        CASE
            WHEN 2 * most > with_value THEN arg_max(chosen, uses) FILTER (chosen IS NOT NULL)
        END AS usual
    FROM counts
    WHERE param IS NOT NULL AND uses > 0
    GROUP BY snapshot_id, param
),

sides AS MATERIALIZED (
    SELECT
        snapshot_id, param, callables, callables / of_callables AS share, usual,
        CASE WHEN usual IS NOT NULL THEN most || ' of ' || with_value END AS agreeing, most
    FROM usual_defaults
    JOIN totals USING (snapshot_id)
)

SELECT
    library, version, source, param,
    coalesce(was.callables, 0) AS old_callables, coalesce(was.share, 0) AS old_share,
    coalesce(now.callables, 0) AS new_callables, coalesce(now.share, 0) AS new_share,
    new_share - old_share AS share_change,
    was.usual AS old_default, was.agreeing AS old_agreeing,
    now.usual AS new_default, now.agreeing AS new_agreeing, distribution,
    snapshots.snapshot_id
FROM (FROM sides WHERE snapshot_id = for_old) AS was
FULL JOIN (FROM sides WHERE snapshot_id = for_new) AS now USING (param)
JOIN snapshots ON snapshots.snapshot_id = coalesce(now.snapshot_id, was.snapshot_id)
ORDER BY least(was.most, now.most) DESC, param

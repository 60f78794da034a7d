-- A callable, class or parameter is now deprecated. `new` is the notice.
-- rule: newly_deprecated
CREATE OR REPLACE MACRO newly_deprecated(old_id, new_id) AS TABLE
WITH old_params AS (
    SELECT full_name, name, min(deprecated) AS deprecated
    FROM params
    WHERE snapshot_id = old_id
    GROUP BY full_name, name
),

new_params AS (
    SELECT full_name, name, min(deprecated) AS deprecated
    FROM params
    WHERE snapshot_id = new_id AND deprecated IS NOT NULL
    GROUP BY full_name, name
),

notices AS (
    SELECT public_name, NULL AS param, now.deprecated AS new
    FROM diff_definitions(old_id, new_id)
    WHERE was.deprecated IS NULL AND now.deprecated IS NOT NULL
    UNION ALL
    SELECT pair.public_name, new_params.name, new_params.deprecated
    FROM diff_names(old_id, new_id) AS pair
    JOIN new_params ON new_params.full_name = pair.new_callable
    JOIN old_params ON old_params.full_name = pair.old_callable AND old_params.name = new_params.name
    WHERE old_params.deprecated IS NULL
)

SELECT public_name, 'info' AS severity, param, new
FROM notices
-- Sources differ in which notices they tell.
WHERE (SELECT count(DISTINCT source) = 1 FROM snapshots WHERE snapshot_id IN (old_id, new_id))

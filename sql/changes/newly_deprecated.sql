-- A callable, class or parameter is now deprecated. `new` is the deprecation message.
-- rule: newly_deprecated
CREATE OR REPLACE MACRO newly_deprecated(old_id, new_id) AS TABLE
WITH notices AS (
    SELECT public_name, NULL AS param, now.deprecated AS new, 'any_use' AS warns_on
    FROM diff_definitions(old_id, new_id)
    WHERE was.deprecated IS NULL AND now.deprecated IS NOT NULL
    UNION ALL
    SELECT
        public_name, param, now.notice,
        CASE WHEN now.deprecates_position THEN 'pass_by_position' ELSE 'pass' END
    FROM diff_params(old_id, new_id)
    WHERE was IS NOT NULL AND was.notice IS NULL AND now.notice IS NOT NULL
)

SELECT
    public_name, 'info' AS severity, min(param) AS param,
    list(param ORDER BY param) FILTER (param IS NOT NULL) AS params, new, min(warns_on) AS warns_on,
    CASE WHEN len(params) > 1 THEN 'also ' || array_to_string(params[2:], ', ') END AS note
FROM notices
-- Sources differ in which deprecations they record, so compare only within one source.
WHERE (SELECT count(DISTINCT source) = 1 FROM snapshots WHERE snapshot_id IN (old_id, new_id))
GROUP BY public_name, new, notices.param IS NULL

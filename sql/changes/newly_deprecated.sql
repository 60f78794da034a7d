-- A public name or a parameter is now deprecated. `new` is the deprecation message.
-- rule: newly_deprecated
CREATE OR REPLACE MACRO newly_deprecated(old_id, new_id) AS TABLE
WITH in_signatures AS (
    SELECT public_name, NULL AS param, now.deprecated AS new, 'any_use' AS warns_on
    FROM diff_definitions(old_id, new_id)
    WHERE was.deprecated IS NULL AND now.deprecated IS NOT NULL
    UNION ALL
    SELECT
        public_name, param, now.notice,
        CASE WHEN now.deprecates_position THEN 'pass_by_position' ELSE 'pass' END
    FROM diff_params(old_id, new_id)
    WHERE was IS NOT NULL AND was.notice IS NULL AND now.notice IS NOT NULL
),

-- Modules, variables, single names of an object, and keywords that go through **kwargs.
elsewhere AS (
    SELECT
        public_name, notice.param, notice.message,
        CASE WHEN notice.param IS NULL THEN 'any_use' ELSE 'pass_by_keyword' END
    FROM (FROM deprecations WHERE snapshot_id = new_id AND evidence <> 'dump') AS notice
    SEMI JOIN (FROM names WHERE snapshot_id = old_id) USING (public_name)
    WHERE {name: public_name, param: coalesce(notice.param, '')} NOT IN (
        SELECT {name: public_name, param: coalesce(param, '')} FROM in_signatures
        UNION ALL
        SELECT {name: public_name, param: coalesce(param, '')}
        FROM deprecations WHERE snapshot_id = old_id
    )
),

notices AS (FROM in_signatures UNION ALL FROM elsewhere)

SELECT
    public_name, 'info' AS severity, min(param) AS param,
    list(param ORDER BY param) FILTER (param IS NOT NULL) AS params, new, min(warns_on) AS warns_on,
    CASE WHEN len(params) > 1 THEN 'also ' || array_to_string(params[2:], ', ') END AS note
FROM notices
-- Sources differ in which deprecations they record, as do snapshots from before the table existed.
WHERE (
    SELECT count(DISTINCT source) = 1 AND count(python_version) IN (0, count(*))
    FROM snapshots WHERE snapshot_id IN (old_id, new_id)
)
GROUP BY public_name, new, notices.param IS NULL

-- A public name or a parameter is now deprecated. `new` is the deprecation message.
-- rule: newly_deprecated
WITH in_signatures AS MATERIALIZED (
    SELECT pair, public_name, NULL AS param, now.deprecated AS new, 'any_use' AS warns_on
    FROM diff_definitions
    WHERE was.deprecated IS NULL AND now.deprecated IS NOT NULL
    UNION ALL
    SELECT pair, public_name, NULL, now.setter_deprecated, 'assign'
    FROM diff_definitions
    WHERE coalesce(was.setter_deprecated, now.deprecated) IS NULL
        AND now.setter_deprecated IS NOT NULL
    UNION ALL
    SELECT
        pair, unnest(names), param, now.notice,
        CASE WHEN now.deprecates_position THEN 'pass_by_position' ELSE 'pass' END
    FROM diff_params
    JOIN diff_subjects USING (pair, subject)
    WHERE was IS NOT NULL AND was.notice IS NULL AND now.notice IS NOT NULL
),

-- Modules, variables, single names of an object, and keywords that go through **kwargs.
elsewhere AS (
    SELECT
        pair, notice.public_name, notice.param, notice.message,
        CASE WHEN notice.param IS NULL THEN 'any_use' ELSE 'pass_by_keyword' END
    FROM compared_pairs
    JOIN compared_deprecations AS notice ON notice.snapshot_key = new_key
    ANTI JOIN compared_deprecations AS earlier
        ON earlier.snapshot_key = old_key AND earlier.public_name = notice.public_name
        AND earlier.param IS NOT DISTINCT FROM notice.param
    ANTI JOIN in_signatures AS listed
        ON listed.pair = compared_pairs.pair AND listed.public_name = notice.public_name
        AND listed.param IS NOT DISTINCT FROM notice.param
    SEMI JOIN compared_names AS was
        ON was.snapshot_key = old_key AND was.public_name = notice.public_name
    WHERE pair > 0 AND notice.evidence <> 'dump'
),

notices AS (FROM in_signatures UNION ALL FROM elsewhere)

SELECT
    pair, public_name, 'info' AS severity, min(param) AS param,
    list(param ORDER BY param) FILTER (param IS NOT NULL) AS params, new, min(warns_on) AS warns_on,
    CASE WHEN len(params) > 1 THEN 'also ' || array_to_string(params[2:], ', ') END AS note
FROM notices
JOIN compared_pairs USING (pair)
-- Sources differ in which deprecations they record, as do snapshots from before the table existed.
WHERE is_same_source AND older.has_details = newer.has_details
GROUP BY pair, public_name, new, notices.param IS NULL

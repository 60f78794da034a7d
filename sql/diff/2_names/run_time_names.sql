-- Names that a module or class may gain when its code runs. A class also has the patterns of its
-- base classes. uncertain_names explains the columns.
-- grain: snapshot, container and pattern.
WITH lineage AS (SELECT snapshot_key, full_name, unnest(mro) AS container FROM compared_classes)

SELECT DISTINCT
    snapshot_key, coalesce(lineage.full_name, container) AS container, pattern,
    reason = 'run_time_attribute' AS is_attribute
FROM compared_uncertain_names
LEFT JOIN lineage USING (snapshot_key, container)
WHERE reason IN ('run_time_name', 'run_time_attribute')

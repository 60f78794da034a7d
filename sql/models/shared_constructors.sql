-- For each class that statistics count, the other classes that use the same constructor and are
-- therefore not counted.
-- grain: snapshot and counted class that shares its constructor.
-- stored: It reads the names of every snapshot, which takes longer than a statistic.
-- refresh: per snapshot
WITH public_classes AS (
    SELECT snapshot_id, full_name, public_name AS class_name, is_primary
    FROM names
    WHERE kind = 'class' AND full_name IS NOT NULL
        -- An attribute whose value is a class is only an alias of that class.
        AND (is_primary OR public_name = preferred_name AND via_class IS NULL)
)

SELECT
    snapshot_id,
    min(class_name) FILTER (is_primary) AS public_name,
    list_sort(list(class_name) FILTER (NOT is_primary)) AS shared_with
FROM public_classes
GROUP BY snapshot_id, full_name
HAVING bool_or(is_primary) AND NOT bool_and(is_primary)

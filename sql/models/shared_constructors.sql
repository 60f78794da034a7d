-- The classes that statistics do not count, since they run the constructor of one that is counted.
-- grain: snapshot and counted class that shares its constructor.
WITH public_classes AS (
    SELECT snapshot_id, full_name, public_name AS class_name, is_primary
    FROM names
    WHERE kind = 'class' AND full_name IS NOT NULL
        -- An attribute that holds a class is one more alias of it.
        AND (is_primary OR public_name = preferred_name AND via_class IS NULL)
)

SELECT
    snapshot_id,
    min(class_name) FILTER (is_primary) AS public_name,
    list_sort(list(class_name) FILTER (NOT is_primary)) AS shared_with
FROM public_classes
GROUP BY snapshot_id, full_name
HAVING bool_or(is_primary) AND NOT bool_and(is_primary)

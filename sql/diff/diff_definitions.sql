-- The old (`was`) and new (`now`) definition of each name that both snapshots have.
-- grain: public name of the old snapshot that still resolves.
CREATE OR REPLACE MACRO diff_definitions(old_id, new_id) AS TABLE
WITH definitions AS (
    SELECT
        snapshot_id, full_name, min(kind) AS kind, min(deprecated) AS deprecated,
        bool_or(role = 'setter') AS has_setter,
        CASE WHEN count(DISTINCT return_type) = 1 THEN min(return_type) END AS return_type,
        NULL AS value,
        CASE
            WHEN count(is_async) = count(*) AND min(is_async) = max(is_async) THEN min(is_async)
        END AS is_async,
        bool_or(is_abstract) AS is_abstract
    FROM callables
    WHERE snapshot_id IN (old_id, new_id) AND role <> 'deleter'
    GROUP BY snapshot_id, full_name
    UNION ALL
    SELECT snapshot_id, full_name, 'class', deprecated, false, NULL, NULL, NULL, NULL
    FROM classes
    WHERE snapshot_id IN (old_id, new_id)
    UNION ALL
    SELECT snapshot_id, full_name, 'variable', NULL, false, NULL, value, NULL, NULL
    FROM variables
    WHERE snapshot_id IN (old_id, new_id)
),

unique_definitions AS (
    SELECT
        snapshot_id, full_name, kind, deprecated, has_setter, return_type, value, is_async,
        is_abstract
    FROM definitions
    QUALIFY row_number() OVER (PARTITION BY snapshot_id, full_name ORDER BY kind, deprecated) = 1
)

SELECT pair.public_name, was, now
FROM diff_names(old_id, new_id) AS pair
JOIN unique_definitions AS was ON was.snapshot_id = old_id AND was.full_name = pair.old_target
JOIN unique_definitions AS now ON now.snapshot_id = new_id AND now.full_name = pair.new_target

-- Names that a module or class may get when its code runs, as the source reader notes them.
-- `pattern` is for GLOB. A class also has those of its bases. `is_attribute` is true where they are no
-- methods of instances: a constructor sets them, or the metaclass's __getattr__ gives them.
-- grain: module or class, and pattern.
CREATE OR REPLACE MACRO run_time_names(for_snapshot) AS TABLE
WITH noted AS (
    SELECT
        parent_name(name) AS holder, split_part(name, '.', -1) AS pattern,
        code = 'run_time_attribute' AS is_attribute
    FROM diagnostics
    WHERE snapshot_id = for_snapshot AND code IN ('run_time_name', 'run_time_attribute')
),

lineage AS (
    SELECT full_name, unnest(mro) AS holder FROM classes WHERE snapshot_id = for_snapshot
)

SELECT DISTINCT coalesce(lineage.full_name, holder) AS holder, pattern, is_attribute
FROM noted
LEFT JOIN lineage USING (holder)

-- Names that a module or class may gain when its code runs, as recorded by the source reader.
-- `pattern` is a GLOB pattern. A class also has the patterns of its base classes. `is_attribute` is
-- true for names that cannot be instance methods, because a constructor sets them or the
-- metaclass's __getattr__ provides them. The container `*` stands for any object: the code sets that
-- attribute on an object whose class is unknown.
-- grain: module or class, and pattern.
CREATE OR REPLACE MACRO run_time_names(for_snapshot) AS TABLE
WITH recorded AS (
    SELECT
        parent_name(name) AS container, split_part(name, '.', -1) AS pattern,
        code = 'run_time_attribute' AS is_attribute
    FROM diagnostics
    WHERE snapshot_id = for_snapshot AND code IN ('run_time_name', 'run_time_attribute')
),

lineage AS (
    SELECT full_name, unnest(mro) AS container FROM classes WHERE snapshot_id = for_snapshot
)

SELECT DISTINCT coalesce(lineage.full_name, container) AS container, pattern, is_attribute
FROM recorded
LEFT JOIN lineage USING (container)

-- The definitions that are re-exported by the most modules.
-- grain: library and definition. `of_modules` counts the modules that re-export anything.
-- needs: cross_refs
CREATE OR REPLACE MACRO reexport_fan_in(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL
) AS TABLE
WITH reexports AS (
    SELECT DISTINCT snapshot_id, module, target
    FROM chosen_refs(for_library, for_version, for_source, for_module, for_snapshot)
    WHERE exported_by IS NOT NULL
),

totals AS (
    SELECT snapshot_id, count(DISTINCT module) AS of_modules FROM reexports GROUP BY snapshot_id
),

counts AS (
    SELECT snapshot_id, target, count(*) AS modules, min(module, 4) AS examples
    FROM reexports
    GROUP BY snapshot_id, target
)

SELECT library, version, source, target, modules, of_modules, examples, distribution
FROM counts
JOIN totals USING (snapshot_id)
JOIN counted_releases USING (snapshot_id)
ORDER BY modules DESC, library, version_key, target

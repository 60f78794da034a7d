-- The rows of upcoming_changes with display values, and the other names of each definition.
-- grain: release, definition and announced change. Changes of defaults come first.
CREATE OR REPLACE MACRO upcoming_rows(for_library := NULL, for_version := NULL) AS TABLE
WITH announced AS MATERIALIZED (FROM upcoming_changes(for_library, for_version)),

aliases AS (
    SELECT library, version, list(public_name ORDER BY length(public_name), public_name) AS names
    FROM names
    JOIN (
        SELECT unnest(own_ids) AS snapshot_id FROM chosen_snapshots(for_library, for_version)
    ) USING (snapshot_id)
    WHERE is_exported IS NOT false
    GROUP BY snapshot_id, library, version, target
    HAVING count(*) > 1 AND bool_or(public_name IN (SELECT name FROM announced))
)

SELECT
    announced.* REPLACE (
        coalesce(regexp_replace(planned_for, '^(\d+\.\d+)\.0$', '\1'), 'not stated') AS planned_for
    ),
    library AS announced_by, list_prepend(name, names) AS names
FROM announced
LEFT JOIN (
    SELECT DISTINCT ON (library, name) library, name, names
    FROM (SELECT library, unnest(names) AS name, names FROM aliases)
) USING (library, name)
ORDER BY change, announced.planned_for IS NULL, library, name, param, old

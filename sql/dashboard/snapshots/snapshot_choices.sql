-- The snapshots that the dashboard's drop-down lists offer, ordered by library size and then by
-- newest release. `choice` is the library, or the project if several share the import name.
-- grain: snapshot. The label includes the input only if there is no version.
CREATE OR REPLACE MACRO snapshot_choices(for_library := NULL) AS TABLE
SELECT * EXCLUDE (distribution, is_supplement)
FROM labelled_snapshots
WHERE for_library IS NULL OR (library, project) IN (FROM named_projects(for_library))
ORDER BY place

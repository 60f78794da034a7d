-- The lines of releases that an import name or a distribution name selects.
-- grain: library and project.
CREATE OR REPLACE MACRO named_projects(for_library) AS TABLE
SELECT DISTINCT library, project
FROM main.releases  -- with its schema, since a caller may have a CTE of this name
WHERE list_contains(known_as, plain_name(for_library::VARCHAR))

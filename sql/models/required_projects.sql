-- The rows of named_projects. A name that selects nothing is an error, since an empty answer would
-- say that the library has no such rows.
-- grain: library and project.
CREATE OR REPLACE MACRO required_projects(for_library) AS TABLE
WITH named AS MATERIALIZED (FROM named_projects(for_library))

FROM named
UNION ALL
SELECT error(for_library || ' is not loaded. The table releases lists what is.'), NULL
WHERE for_library IS NOT NULL AND NOT EXISTS (FROM named)

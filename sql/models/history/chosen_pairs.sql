-- The rows of `release_pairs` for one library, or for all if it is NULL.
-- grain: two consecutive loaded releases.
CREATE OR REPLACE MACRO chosen_pairs(for_library) AS TABLE
SELECT *
FROM release_pairs
WHERE for_library IS NULL OR (library, project) IN (FROM required_projects(for_library))

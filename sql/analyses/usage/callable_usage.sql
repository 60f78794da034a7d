-- The library callables that the scanned projects call most often.
-- grain: callable that is called.
CREATE OR REPLACE MACRO callable_usage(
    for_library := NULL, for_version := NULL, for_project := NULL
) AS TABLE
SELECT
    library, version, name,
    count(*) AS calls, count(DISTINCT file) AS files, count(DISTINCT project) AS projects
FROM counted_calls(for_library, for_version, for_project)
GROUP BY library, version, name
ORDER BY calls DESC, name

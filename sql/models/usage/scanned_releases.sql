-- The releases that projects were scanned against, most recently scanned first.
-- grain: library and version.
CREATE OR REPLACE MACRO scanned_releases(for_library := NULL) AS TABLE
SELECT library, version
FROM usage_scans
WHERE for_library IS NULL OR library = for_library
GROUP BY library, version
ORDER BY max(scanned_at) DESC

-- The parameters that get sections of their own in the report: those of its first findings.
-- grain: library and parameter name.
CREATE OR REPLACE MACRO report_params(for_library := NULL) AS TABLE
SELECT DISTINCT library, param
FROM (FROM headline_findings(for_library := for_library) LIMIT 6)
WHERE param IS NOT NULL
ORDER BY library, param

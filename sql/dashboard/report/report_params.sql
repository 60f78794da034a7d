-- The parameters of the top headline findings, which get their own sections in the report.
-- grain: library and parameter name.
CREATE OR REPLACE MACRO report_params(for_library := NULL) AS TABLE
SELECT DISTINCT choice AS library, param
FROM (SELECT * FROM headline_findings(for_library := for_library) LIMIT 6) AS findings
JOIN labelled_snapshots AS choices
    ON choices.library = findings.library
    AND choice IN (findings.library, findings.distribution)
WHERE param IS NOT NULL
ORDER BY choice, param

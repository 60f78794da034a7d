-- What was repaired, skipped or rejected during loading, most severe first.
-- grain: diagnostic. `name` is the affected callable if there is one, otherwise the module or the
-- input.
CREATE OR REPLACE MACRO load_problems(for_library := NULL) AS TABLE
SELECT
    severity, library, version, source, code,
    CASE severity
        WHEN 'info' THEN 'noted or repaired'
        WHEN 'warning' THEN 'skipped'
        ELSE 'rejected'
    END AS outcome,
    coalesce(name, module, origin) AS name, message, origin
FROM diagnostics
WHERE (for_library IS NULL OR library = for_library)
    AND code NOT IN ('run_time_name', 'run_time_attribute', 'skipped_name')
ORDER BY
    list_position(['error', 'warning', 'info'], severity), library, version, code, name, message

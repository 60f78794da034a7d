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
    coalesce(name, module, origin) AS name, message, origin, coalesce(input, origin) AS input
FROM diagnostics
LEFT JOIN (SELECT snapshot_id, input FROM snapshot_choices(for_library := for_library)) AS chosen
    USING (snapshot_id)
WHERE (for_library IS NULL OR chosen.input IS NOT NULL)
    AND code NOT IN ('run_time_name', 'run_time_attribute', 'run_time_doubt', 'skipped_name')
ORDER BY
    list_position(['error', 'warning', 'info'], severity), library, version, code, name, message

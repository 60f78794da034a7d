-- The ten largest libraries, which get their own sections in the report.
-- grain: library.
CREATE OR REPLACE MACRO report_libraries(for_library := NULL) AS TABLE
SELECT choice AS library
FROM snapshot_choices(for_library := for_library)
GROUP BY choice
ORDER BY min(place)
LIMIT 10

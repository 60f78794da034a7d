-- The libraries that get sections of their own in the report: the ten largest.
-- grain: library.
CREATE OR REPLACE MACRO report_libraries(for_library := NULL) AS TABLE
SELECT library
FROM snapshot_choices(for_library := for_library)
GROUP BY library
ORDER BY min(place)
LIMIT 10

-- The dated releases of each library, with their numbers of proven changes.
-- grain: library and project. Those with the most changes come first.
CREATE OR REPLACE MACRO release_calendar(for_library := NULL) AS TABLE
SELECT
    library, min(distribution) AS distribution,
    list(
        struct_pack(
            old_id, new_id, old_version, new_version, changed_in, changed_at, breaking, silent
        )
        ORDER BY changed_at, version_key
    ) AS releases
FROM dated_counts(for_library)
WHERE changed_at IS NOT NULL
GROUP BY library, project
ORDER BY sum(breaking + silent) DESC, library, project

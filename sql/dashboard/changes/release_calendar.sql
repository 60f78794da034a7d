-- The dated releases of each library, with their numbers of proven changes.
-- grain: library and project. Those with the most changes come first.
CREATE OR REPLACE MACRO release_calendar(for_library := NULL) AS TABLE
SELECT
    library, min(distribution) AS distribution,
    list(
        struct_pack(old_id, new_id, old_version, new_version, released_at, breaking, silent)
        ORDER BY released_at, version_key
    ) AS releases
FROM chosen_pairs(for_library)
WHERE released_at IS NOT NULL
GROUP BY library, project
ORDER BY sum(breaking + silent) DESC, library, project

-- The rows of `release_pairs`, newest first.
-- grain: two consecutive loaded releases.
CREATE OR REPLACE MACRO release_changes(for_library := NULL) AS TABLE
SELECT *
FROM chosen_pairs(for_library)
ORDER BY released_at DESC NULLS LAST, library, project, version_key DESC

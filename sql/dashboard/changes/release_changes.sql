-- The rows of `release_pairs`, newest first.
-- grain: two consecutive loaded releases. `is_last_change` marks each library's last pair with
-- a proven change.
CREATE OR REPLACE MACRO release_changes(for_library := NULL) AS TABLE
SELECT
    *, breaking + silent AS proven, silent - coalesce(default_changes, 0) AS other_silent,
    version_key = max(version_key) FILTER (proven > 0) OVER (PARTITION BY library, project)
        AS is_last_change
FROM chosen_pairs(for_library)
ORDER BY released_at DESC NULLS LAST, library, project, version_key DESC

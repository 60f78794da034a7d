-- The project scans that usage statistics count. For each library, all of them were made
-- against one release: the requested one, or else the release of the latest scan.
-- grain: scan. `against_id` is the snapshot that provides the parameters and their defaults.
CREATE OR REPLACE MACRO chosen_scans(
    for_library := NULL, for_version := NULL, for_project := NULL
) AS TABLE
WITH scans AS (
    SELECT
        scan.snapshot_id, scan.library, scan.version, scan.project, scanned_at, files, skipped,
        library_calls, other_calls, unresolved_calls, against.snapshot_id AS against_id,
        against.version_key
    FROM usage_scans AS scan
    JOIN snapshot_identity AS against
        ON against.library = scan.library AND against.source = scan.against_source
        AND plain_version(against.version) IS NOT DISTINCT FROM plain_version(scan.version)
    WHERE (
        for_library IS NULL
        OR (against.library, against.project) IN (FROM required_projects(for_library))
    )
        AND (for_version IS NULL OR plain_version(scan.version) = plain_version(for_version))
        AND (
            for_project IS NULL
            OR ends_with('/' || scan.project, '/' || trim(for_project::VARCHAR, '/'))
        )
    QUALIFY row_number() OVER (PARTITION BY scan.snapshot_id ORDER BY against.loaded_at DESC) = 1
)

SELECT
    snapshot_id, library, version, project, scanned_at, files, skipped, library_calls, other_calls,
    unresolved_calls, against_id
FROM scans
QUALIFY version_key IS NOT DISTINCT FROM first(version_key) OVER (
    PARTITION BY library ORDER BY scanned_at DESC
)

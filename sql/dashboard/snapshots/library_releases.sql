-- The loaded releases, sources and inputs of a library. The library may be omitted if only one is
-- loaded.
-- grain: snapshot.
CREATE OR REPLACE MACRO library_releases(
    for_library := NULL, for_version := NULL, for_source := NULL
) AS TABLE
WITH of_library AS (
    FROM labelled_snapshots
    WHERE NOT is_supplement AND (
        for_library IS NULL
        OR (library, project) IN (FROM named_projects(for_library))
    )
    QUALIFY min(library) OVER () = max(library) OVER ()
)

SELECT snapshot_id, library, version, source, input
FROM of_library
-- A dump without a version may be counted with the release.
WHERE coalesce(plain_version(version) = plain_version(for_version), true)
    AND source IN string_split(coalesce(for_source, source), '+')
ORDER BY version_key DESC NULLS LAST, source, input

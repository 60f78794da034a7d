-- The loaded releases and sources of a library. The library may be omitted if only one is loaded.
-- grain: snapshot.
CREATE OR REPLACE MACRO library_releases(for_library := NULL, for_version := NULL) AS TABLE
WITH of_library AS (
    SELECT library, version, source, version_key
    FROM snapshots
    WHERE for_library IS NULL OR is_library_named(for_library, library, distribution)
    QUALIFY min(library) OVER () = max(library) OVER ()
)

SELECT library, version, source
FROM of_library
WHERE for_version IS NULL OR plain_version(version) = plain_version(for_version)
ORDER BY version_key DESC NULLS LAST, source

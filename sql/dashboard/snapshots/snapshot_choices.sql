-- The snapshots that the dashboard's drop-down lists offer, ordered by library size and then by
-- newest release.
-- grain: snapshot. The label includes the origin only if there is no version.
CREATE OR REPLACE MACRO snapshot_choices(for_library := NULL) AS TABLE
WITH sizes AS (
    SELECT snapshot_id, count(*) AS size FROM names GROUP BY snapshot_id
)

SELECT
    snapshot_id, library, version, source, version_key, knows_defaults, size, project, is_stub,
    library_choice(library, distribution) AS choice,
    CASE WHEN is_shared THEN project ELSE library END
        || coalesce(' ' || version, '') || ' (' || source
        || CASE
            WHEN version IS NOT NULL THEN ''
            ELSE ', ' || regexp_extract(origin, '([^/\\]+[/\\]\.)?[^/\\]*$')
        END
        || ')' AS label,
    row_number() OVER (
        ORDER BY
            library_size DESC, library, is_stub, project, version_key DESC NULLS LAST,
            source_rank(source), size DESC, snapshot_id
    ) AS place
FROM (
    SELECT
        snapshot_identity.*, size, max(size) OVER (PARTITION BY library) AS library_size,
        count(DISTINCT project) OVER (PARTITION BY library) > 1 AS is_shared
    FROM snapshot_identity
    LEFT JOIN sizes USING (snapshot_id)
)
WHERE for_library IS NULL OR is_library_named(for_library, library, distribution)
ORDER BY place

-- The snapshots that the dashboard's drop-down lists offer, ordered by library size and then by
-- newest release. `choice` is the library, or the project if several share the import name.
-- grain: snapshot. The label includes the input only if there is no version.
CREATE OR REPLACE MACRO snapshot_choices(for_library := NULL) AS TABLE
WITH sizes AS (
    SELECT snapshot_id, count(*) AS size FROM callables GROUP BY snapshot_id
),

sized AS (
    SELECT
        snapshot_identity.*, size, input, max(size) OVER (PARTITION BY library) AS library_size,
        count(DISTINCT project) FILTER (NOT is_stub) OVER (PARTITION BY library) > 1 AS is_shared
    FROM snapshot_identity
    JOIN input_labels USING (snapshot_id)
    LEFT JOIN sizes USING (snapshot_id)
)

SELECT
    snapshot_id, library, version, source, version_key, knows_defaults, size, project, is_stub,
    input, CASE WHEN is_shared THEN coalesce(distribution, project) ELSE library END AS choice,
    CASE WHEN is_shared OR is_supplement THEN project ELSE library END
        || coalesce(' ' || version, '') || ' (' || source
        || CASE WHEN version IS NULL THEN ', ' || input ELSE '' END || ')' AS label,
    row_number() OVER (
        ORDER BY
            library_size DESC, library, is_stub, project, version_key DESC NULLS LAST,
            source_rank(source), size DESC, snapshot_id
    ) AS place
FROM sized
WHERE for_library IS NULL OR is_library_named(for_library, library, coalesce(distribution, project))
ORDER BY place

-- The rows of snapshot_choices for all libraries. `input` tells an input apart from the
-- others of its library: it is the short name, or the whole path if that is ambiguous.
-- grain: snapshot.
-- stored: Every page of the dashboard reads it several times.
WITH sizes AS (
    SELECT snapshot_id, count(*) AS size FROM callables GROUP BY snapshot_id
),

sized AS (
    SELECT
        snapshot_identity.*, size, max(size) OVER (PARTITION BY library) AS library_size,
        count(DISTINCT project) FILTER (NOT is_stub) OVER (PARTITION BY library) > 1 AS is_shared,
        -- Every mypy cache is named .mypy_cache, so a name that starts with a dot keeps its folder.
        regexp_extract(origin, '([^/\\]+[/\\]\.)?[^/\\]*$') AS short_name,
        CASE
            WHEN count(DISTINCT origin) OVER (PARTITION BY library, short_name) > 1 THEN origin
            ELSE short_name
        END AS input
    FROM snapshot_identity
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
    ) AS place,
    distribution, is_supplement
FROM sized

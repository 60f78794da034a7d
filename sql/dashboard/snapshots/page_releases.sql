-- The releases that a page with this scope shows, each with a label.
-- grain: library and project. `only_id` is NULL if several snapshots add up to the release.
CREATE OR REPLACE MACRO page_releases(
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
SELECT
    choice, source, version, CASE WHEN len(own_ids) = 1 THEN snapshot_id END AS only_id,
    choice || coalesce(' ' || version, '') || ' (' || source
        || CASE
            WHEN len(own_ids) > 1 THEN ', ' || len(own_ids) || ' inputs'
            WHEN version IS NULL OR for_snapshot IS NOT NULL THEN ', ' || input
            ELSE ''
        END || ')' AS label
FROM chosen_snapshots(
    for_library := for_library, for_version := for_version, for_source := for_source,
    for_snapshot := for_snapshot
)
JOIN (SELECT snapshot_id, choice, input FROM labelled_snapshots) USING (snapshot_id)

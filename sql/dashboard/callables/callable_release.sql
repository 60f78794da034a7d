-- The snapshot that a callable's page shows: of the chosen ones that have the name, the newest with
-- default values. Only `library` is set if none of them has it.
-- grain: call of this macro, or no row if no snapshot at all has the name.
CREATE OR REPLACE MACRO callable_release(
    for_name, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
WITH found AS (
    SELECT choice, version, label AS found_release, snapshot_id AS found_id, target AS found_target
    FROM callable_releases(for_name, for_version)
    WHERE has_name AND (is_counted OR for_source IS NOT NULL)
        AND snapshot_id = coalesce(for_snapshot, snapshot_id)
        AND source IN string_split(coalesce(for_source, source), '+')
    ORDER BY
        is_counted DESC, full_name IS NULL, is_supplement, knows_defaults DESC,
        version_key DESC NULLS LAST, source_rank(source), snapshot_id
    LIMIT 1
)

SELECT coalesce(choice, first_choice) AS library, found.* EXCLUDE (choice)
FROM (SELECT choice AS first_choice FROM callable_releases(for_name) LIMIT 1)
LEFT JOIN found ON true

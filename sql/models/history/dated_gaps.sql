-- Dates things that happened after one loaded release and by another. `gaps` names a table with the
-- columns library, project, old_version, new_version, noted_in (a version that the library names)
-- and found_in (the releases that searches have proven). Without either, the estimate is the first
-- release of the new series, since a patch release rarely changes an API.
-- grain: row of that table.
CREATE OR REPLACE MACRO dated_gaps(gaps) AS TABLE
WITH loaded AS MATERIALIZED (
    SELECT library, project, version, version_key, min(previous_version) AS previous_version
    FROM snapshot_identity
    GROUP BY library, project, version, version_key
),

bounds AS (
    SELECT
        library, project, old_version, new_version, older.version_key AS old_key,
        newer.version_key AS new_key,
        is_next_release(old_version, new_version, newer.previous_version) AS is_next
    FROM (SELECT DISTINCT library, project, old_version, new_version FROM query_table(gaps))
    JOIN (SELECT *, version AS old_version FROM loaded) AS older
        USING (library, project, old_version)
    JOIN (SELECT *, version AS new_version FROM loaded) AS newer
        USING (library, project, new_version)
),

candidates AS MATERIALIZED (
    SELECT
        library, project, old_version, new_version,
        list(
            {version: version, released_at: released_at, numbers: release_numbers(version)}
            ORDER BY version_key
        ) AS possible,
        -- Without dates, a listing may be a folder that holds only some releases.
        count(*) = 1 AND bool_or(is_next OR is_yanked IS NOT NULL AND released_at IS NOT NULL)
            AS is_only,
        nullif(release_numbers(new_version)[:2], release_numbers(old_version)[:2]) AS new_series
    FROM bounds
    JOIN releases USING (library, project)
    WHERE version_key > old_key AND version_key <= new_key
    GROUP BY library, project, old_version, new_version
),

chosen AS (
    SELECT
        *, list_filter(possible, lambda one: list_contains(found_in, one.version))[-1] AS found,
        list_filter(possible, lambda one: one.numbers = noted_numbers)[1] AS noted,
        list_filter(possible, lambda one: one.numbers[:2] = new_series)[1] AS first_of_series
    FROM (SELECT *, release_numbers(noted_in) AS noted_numbers FROM query_table(gaps))
    LEFT JOIN candidates USING (library, project, old_version, new_version)
)

SELECT
    * EXCLUDE (possible, is_only, new_series, found, noted_numbers, noted, first_of_series),
    is_only OR found IS NOT NULL AS is_exact,
    CASE
        WHEN is_only THEN new_version
        ELSE coalesce(found.version, noted.version, noted_in, first_of_series.version, new_version)
    END AS changed_in,
    CASE
        WHEN is_only OR noted_in IS NULL
            THEN coalesce(found, first_of_series, possible[-1]).released_at
        ELSE coalesce(found, noted).released_at
    END AS changed_at
FROM chosen

-- How much each library changed in each year. A change counts in the year of its `changed_at`, and
-- `year` is NULL for releases without a date.
-- grain: library and year. `releases` were compared with the one before. `callables` and `defaults`
-- are the denominators: the mean size of the API before each of those releases.
CREATE OR REPLACE MACRO changes_per_year(for_library := NULL) AS TABLE
WITH totals AS (
    SELECT
        library, min(distribution) AS distribution, year(changed_at) AS year,
        count(*) FILTER (is_pair) AS releases,
        sum(breaking)::BIGINT AS breaking, sum(default_changes)::BIGINT AS default_changes,
        round(avg(callables))::BIGINT AS callables, round(avg(defaults))::BIGINT AS defaults
    FROM dated_counts(for_library)
    GROUP BY library, project, year
)

SELECT
    library, year, releases, breaking, callables,
    round(1000 * breaking / nullif(callables, 0), 2) AS breaking_per_1000,
    default_changes, defaults,
    round(1000 * default_changes / nullif(defaults, 0), 2) AS default_changes_per_1000,
    distribution
FROM totals
ORDER BY library, distribution, year

-- Which libraries change their defaults and break their API most per year. The yearly rates use
-- only the pairs of releases that both have a date, and are NULL if those span no time.
-- grain: library. `years` is the time that those pairs span, and `undated` counts the other pairs.
-- The rates per 1,000 are per year too, and refer to the mean number of `defaults` or `callables`.
CREATE OR REPLACE MACRO library_stability(for_library := NULL) AS TABLE
WITH pairs AS (
    SELECT *, epoch(released_at - old_released_at) / epoch(INTERVAL 8766 HOURS) AS span
    FROM chosen_pairs(for_library)
),

totals AS (
    SELECT
        library, min(distribution) AS distribution, count(span) AS releases,
        count(*) - count(span) AS undated,
        CASE WHEN sum(span) > 0 THEN sum(span) END AS years,
        -- Pairs without default values must not dilute the rate of changed defaults.
        CASE
            WHEN sum(span) FILTER (defaults IS NOT NULL) > 0
                THEN sum(span) FILTER (defaults IS NOT NULL)
        END AS years_with_defaults,
        (sum(default_changes) FILTER (span IS NOT NULL))::BIGINT AS default_changes,
        (sum(breaking) FILTER (span IS NOT NULL))::BIGINT AS breaking,
        round(avg(defaults))::BIGINT AS defaults, round(avg(callables))::BIGINT AS callables
    FROM pairs
    GROUP BY library, project
)

SELECT
    library, releases, round(totals.years, 2) AS years, default_changes,
    round(default_changes / years_with_defaults, 2) AS default_changes_per_year, defaults,
    round(1000 * default_changes / years_with_defaults / nullif(defaults, 0), 2)
        AS per_1000_defaults,
    breaking, round(breaking / totals.years, 2) AS breaking_per_year, callables,
    round(1000 * breaking / totals.years / nullif(callables, 0), 2) AS per_1000_callables,
    undated, distribution
FROM totals
ORDER BY default_changes_per_year DESC NULLS LAST, library, distribution

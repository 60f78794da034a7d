-- How often major, minor and patch releases break the API. Before 1.0, a minor release may do so by
-- convention, so those releases have rows of their own.
-- grain: library and step between two consecutive loaded releases. `share` is the fraction of
-- `releases` that have a proven breaking change.
CREATE OR REPLACE MACRO breaks_by_step(for_library := NULL) AS TABLE
SELECT
    library, step, release_numbers(new_version)[1] = 0 AS is_before_1_0, count(*) AS releases,
    count(*) FILTER (pairs.breaking > 0) AS with_breaks, with_breaks / releases AS share,
    sum(pairs.breaking)::BIGINT AS breaking, sum(pairs.silent)::BIGINT AS silent,
    min(pairs.distribution) AS distribution
FROM chosen_pairs(for_library) AS pairs
GROUP BY library, project, step, is_before_1_0
ORDER BY library, distribution, is_before_1_0, step

-- How many removals were announced by a deprecation, and for how long. See deprecation_lifetimes
-- for each of them.
-- grain: library. `share_without_notice` is a fraction of `deprecated` + `without_notice`.
-- `median_days` is over the `timed` removals, whose first notice is in a loaded, dated release.
CREATE OR REPLACE MACRO deprecation_summary(for_library := NULL, api_only := true) AS TABLE
SELECT
    library, count(*) AS removals, count(*) FILTER (was_deprecated) AS deprecated,
    count(*) FILTER (NOT was_deprecated) AS without_notice,
    count(*) FILTER (was_deprecated IS NULL) AS unknown,
    without_notice / nullif(deprecated + without_notice, 0) AS share_without_notice,
    count(days) FILTER (NOT is_lower_bound) AS timed,
    median(days) FILTER (NOT is_lower_bound) AS median_days, distribution
FROM deprecation_lifetimes(for_library := for_library, api_only := api_only)
GROUP BY library, distribution
ORDER BY library, distribution

-- The defaults that the most parameters have, over all chosen libraries.
-- grain: default. "no default" and "value unknown" have their own rows.
CREATE OR REPLACE MACRO default_ranking(
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL,
    by_effective := false
) AS TABLE
SELECT
    coalesce(value, state) AS "default", count(*) AS n, (sum(n) OVER ())::BIGINT AS of_n,
    n / of_n AS share
FROM chosen_params(
    for_library, for_version, for_source, NULL, for_snapshot, 'values', by_effective := by_effective
)
GROUP BY "default"
ORDER BY n DESC, "default"

-- The rows of default_changes for one callable without its members, and the changes that a search
-- for exact releases found outside the loaded ones. The newest come first.
-- grain: change to one default.
CREATE OR REPLACE MACRO callable_changes(for_name) AS TABLE
WITH stored AS MATERIALIZED (FROM default_changes(for_name) WHERE public_name = for_name)

SELECT param, old, new, changed, changed_at, evidence FROM stored
UNION ALL
SELECT
    param, coalesce(old_effective, old_written), coalesce(new_effective, new_written),
    describe_interval(after, version, version, is_exact, NULL), released_at, NULL
FROM exact_changes
ANTI JOIN (SELECT param, changed_in AS version FROM stored) USING (param, version)
WHERE name = for_name AND event = 'changed' AND (old_effective = new_effective) IS NOT true
ORDER BY changed_at DESC NULLS LAST, param

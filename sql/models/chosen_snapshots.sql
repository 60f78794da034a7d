-- What represents each library of each project in a statistic: the newest release that contains the
-- data named by `needs`. That is 'values' (default values; a release without them is used only if
-- there is no other), 'signatures' (annotations and parameter kinds) or 'cross_refs'. Pass the
-- version 'all' to get every release. A release may be a group of snapshots (see snapshot_groups):
-- `own_ids` lists them without stubs, and `snapshot_id` is the first.
-- grain: library and project, or release of them.
CREATE OR REPLACE MACRO chosen_snapshots(
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL,
    needs := 'values'
) AS TABLE
SELECT
    own_ids[1] AS snapshot_id, counted_id, own_ids, member_ids, library, project, distribution,
    version, source, knows_defaults, version_key
FROM snapshot_groups
WHERE scope = CASE
        WHEN for_snapshot IS NOT NULL THEN 'alone'
        WHEN NOT contains(for_source::VARCHAR, '+') THEN for_source::VARCHAR
        WHEN needs = 'values' THEN 'any'
        ELSE 'annotated'
    END
    AND (for_library IS NULL OR (library, project) IN (FROM required_projects(for_library)))
    AND (
        coalesce(for_version::VARCHAR, 'all') = 'all'
        OR plain_version(version) = plain_version(for_version)
    )
    AND (for_source IS NULL OR source = for_source OR contains(for_source::VARCHAR, '+'))
    AND (for_snapshot IS NULL OR counted_id = for_snapshot)
    AND (needs = 'values' OR source <> 'catalog')
    AND (NOT is_supplement OR scope = 'alone' OR project = plain_name(for_library::VARCHAR))
QUALIFY row_number() OVER (
    PARTITION BY library, project, CASE WHEN for_version::VARCHAR = 'all' THEN version_key END
    ORDER BY
        knows_defaults AND needs = 'values' DESC,
        version_key DESC NULLS LAST,
        is_complete DESC,
        preference,
        loaded_at DESC,
        counted_id
) = 1

-- The snapshots of the requested libraries that a statistic does not count, although they
-- have the requested parameter or module. Stubs of a loaded library are no release, so they are not
-- listed. `is_counted_release` is true if another snapshot of the same release is counted.
-- grain: snapshot, newest first.
CREATE OR REPLACE MACRO left_out_snapshots(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, for_param := NULL, needs := 'values'
) AS TABLE
WITH counted AS (
    SELECT library, project, version_key, unnest(member_ids) AS snapshot_id
    FROM chosen_snapshots(
        for_library := for_library, for_version := for_version, for_source := for_source,
        for_snapshot := for_snapshot, needs := needs
    )
),

left_out AS MATERIALIZED (
    FROM snapshot_identity
    ANTI JOIN counted USING (snapshot_id)
    SEMI JOIN counted USING (library, project)
    WHERE NOT is_supplement AND (needs = 'values' OR source <> 'catalog')
)

SELECT
    snapshot_id, library, version, source, origin, distribution,
    EXISTS (
        FROM counted
        WHERE counted.library = left_out.library AND counted.project = left_out.project
            AND counted.version_key IS NOT DISTINCT FROM left_out.version_key
    ) AS is_counted_release
FROM left_out
WHERE for_param IS NULL AND for_module IS NULL OR snapshot_id IN (
    SELECT snapshot_id
    FROM api
    JOIN left_out USING (snapshot_id)
    WHERE (for_param IS NOT NULL OR for_module IS NOT NULL)
        AND (for_param IS NULL OR param = for_param)
        AND (
            for_module IS NULL OR is_under(module, for_module) OR is_under(public_name, for_module)
        )
)
ORDER BY library, project, version_key DESC NULLS LAST, source_rank(source), snapshot_id

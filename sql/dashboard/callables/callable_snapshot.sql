-- The preferred snapshot that has a public name: the newest of those that contain default values.
-- A caller that already knows the answer passes it as `for_found_id`, so that DuckDB reads only
-- that snapshot.
-- grain: call of this macro, or no row if no snapshot has the name.
CREATE OR REPLACE MACRO callable_snapshot(
    for_name, for_version := NULL, for_source := NULL, for_snapshot := NULL, for_found_id := NULL
) AS TABLE
SELECT snapshot_id, names.library AS found_library, names.full_name, names.target
FROM reachable_names AS names
JOIN snapshot_identity AS snapshots USING (snapshot_id)
WHERE public_name = for_name
    AND (
        for_version IS NULL OR snapshot_id IN (
            SELECT unnest(member_ids) FROM snapshot_groups
            WHERE plain_version(snapshot_groups.version) = plain_version(for_version)
        )
    )
    AND snapshot_id = coalesce(for_found_id, for_snapshot, snapshot_id)
    AND (for_source IS NULL OR snapshots.source IN string_split(for_source, '+'))
ORDER BY
    names.full_name IS NULL, is_supplement, knows_defaults DESC, version_key DESC NULLS LAST,
    source_rank(snapshots.source), snapshot_id
LIMIT 1

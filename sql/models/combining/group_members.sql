-- The snapshots of each group that has several. `priority` is 1 for the one that is consulted
-- first.
-- grain: group and snapshot.
SELECT DISTINCT
    counted_id, unnest(member_ids) AS snapshot_id, generate_subscripts(member_ids, 1) AS priority,
    priority > len(own_ids) AS is_stub
FROM snapshot_groups
WHERE len(member_ids) > 1

-- Each pair, with its rows of compared_snapshots as `older` and `newer`. An addition is a removal
-- seen backwards, so each pair is also listed with its sides swapped, under the negated number.
-- grain: pair and direction.
WITH directions AS (
    SELECT pair, old_id, new_id FROM requested_pairs
    UNION ALL
    SELECT -pair, new_id, old_id FROM requested_pairs
)

SELECT
    pair, older.snapshot_key AS old_key, newer.snapshot_key AS new_key, older, newer,
    older.source = newer.source AS is_same_source
FROM directions
JOIN compared_snapshots AS older ON older.snapshot_id = old_id
JOIN compared_snapshots AS newer ON newer.snapshot_id = new_id

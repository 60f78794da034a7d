-- The names under which each callable is reached, as the BI views list them.
-- grain: snapshot and callable, under its primary name.
SELECT
    snapshot_id AS origin_id, min(public_name) FILTER (is_primary) AS public_name,
    bracketed(list(public_name ORDER BY public_name)) AS names
FROM names
WHERE full_name IS NOT NULL
GROUP BY snapshot_id, full_name

-- The rows of default_shares for two snapshots.
-- grain: snapshot.
CREATE OR REPLACE MACRO compared_shares(for_old, for_new) AS TABLE
WITH sides AS (
    SELECT 1 AS side, for_old AS snapshot_id, * FROM default_shares(for_snapshot := for_old)
    UNION ALL
    SELECT 2, for_new, * FROM default_shares(for_snapshot := for_new)
)

SELECT label, params, required, default_none, default_other, value_unknown
FROM sides
JOIN labelled_snapshots USING (snapshot_id)
WHERE (SELECT count(*) FROM snapshots WHERE snapshot_id IN (for_old, for_new)) = 2
ORDER BY side

-- The name_matches between the snapshots that best_known combines.
-- grain: ordered pair of a snapshot's public name and another snapshot's.
WITH several AS (
    SELECT snapshot_id FROM combined_snapshots QUALIFY count(*) OVER (PARTITION BY library) > 1
),

signatures AS MATERIALIZED (
    SELECT
        library AS family, snapshot_id, public_name, full_name, true AS may_infer,
        list(param ORDER BY position) AS all_params
    FROM api
    JOIN several USING (snapshot_id)
    WHERE overload = 0 AND coalesce(declared_by, 'signature') = 'signature'
    GROUP BY library, snapshot_id, public_name, full_name
)

SELECT snapshot_id, public_name, other_id, other_name, match FROM name_matches('signatures')

-- The public names that fail whenever they are used, although the code still mentions them.
-- grain: name.
CREATE OR REPLACE MACRO dead_public_names(for_snapshot) AS TABLE
WITH dead AS (
    SELECT full_name, evidence, message FROM dead_names WHERE snapshot_id = for_snapshot
),

named AS (
    SELECT full_name AS public_name, evidence, message FROM dead
    UNION ALL
    SELECT names.public_name, dead.evidence, dead.message
    FROM names
    JOIN dead ON dead.full_name = names.target
    WHERE names.snapshot_id = for_snapshot
)

SELECT
    public_name,
    min(CASE evidence
        WHEN 'missing_target' THEN 'its lazy import leads nowhere'
        ELSE 'it only raises an error' || coalesce(': ' || message, '')
    END) AS reason
FROM named
GROUP BY public_name

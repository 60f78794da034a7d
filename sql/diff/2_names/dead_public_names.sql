-- The public names that fail whenever they are used, although the code still mentions them.
-- grain: snapshot and name.
WITH named AS (
    SELECT snapshot_key, full_name AS public_name, evidence, message FROM compared_dead_names
    UNION ALL
    SELECT dead.snapshot_key, known.public_name, dead.evidence, dead.message
    FROM compared_names AS known
    JOIN compared_dead_names AS dead
        ON dead.snapshot_key = known.snapshot_key AND dead.full_name = known.target
)

SELECT
    snapshot_key, public_name,
    min(CASE evidence
        WHEN 'missing_target' THEN 'its lazy import leads nowhere'
        ELSE 'it only raises an error' || coalesce(': ' || message, '')
    END) AS reason
FROM named
GROUP BY snapshot_key, public_name

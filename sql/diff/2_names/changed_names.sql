-- The old names about which a rule may have something to say. Most names have the same keys in both
-- snapshots and go no further, so the cost of the later steps follows what changed.
-- grain: pair and public name of its old snapshot.
WITH rewritten AS MATERIALIZED (
    SELECT pair, new_key, was.*
    FROM compared_pairs
    JOIN compared_names AS was ON was.snapshot_key = old_key
    ANTI JOIN compared_names AS now
        ON now.snapshot_key = new_key AND now.row_key = was.row_key
        AND now.signature_key IS NOT DISTINCT FROM was.signature_key
),

-- Backwards, only a missing name matters.
differing AS (
    SELECT pair, was.snapshot_key, was.row_key
    FROM rewritten AS was
    LEFT JOIN compared_names AS now
        ON now.snapshot_key = new_key AND now.public_name = was.public_name
    WHERE now.public_name IS NULL OR pair > 0 AND (
        now.target <> was.target OR now.full_name <> was.full_name
        OR now.signature_key IS DISTINCT FROM was.signature_key
    )
),

redefined AS (
    SELECT pair, old_key AS snapshot_key, was.full_name AS target
    FROM compared_pairs
    JOIN definition_facts AS was ON was.snapshot_key = old_key
    JOIN definition_facts AS now ON now.snapshot_key = new_key AND now.full_name = was.full_name
    WHERE pair > 0 AND was.facts IS DISTINCT FROM now.facts
),

forwarding AS (
    SELECT pair, old_key AS snapshot_key, full_name
    FROM compared_pairs
    JOIN wrappers ON wrappers.snapshot_key IN (old_key, new_key)
    WHERE pair > 0
),

dying AS (
    SELECT pair, old_key AS snapshot_key, public_name
    FROM compared_pairs
    JOIN dead_public_names AS dead ON dead.snapshot_key = new_key
),

-- A class is always compared, since its bases may change while its name stays the same.
classes_of_pairs AS (
    SELECT pair, old_key AS snapshot_key, 'class' AS kind FROM compared_pairs WHERE pair > 0
),

changed AS (
    FROM differing
    UNION
    SELECT pair, snapshot_key, row_key
    FROM compared_names JOIN redefined USING (snapshot_key, target)
    UNION
    SELECT pair, snapshot_key, row_key
    FROM compared_names JOIN forwarding USING (snapshot_key, full_name)
    UNION
    SELECT pair, snapshot_key, row_key
    FROM compared_names JOIN dying USING (snapshot_key, public_name)
    UNION
    SELECT pair, snapshot_key, row_key
    FROM compared_names JOIN classes_of_pairs USING (snapshot_key, kind)
)

SELECT
    pair, snapshot_key, public_name, preferred_name, kind, target, via_module, via_class, full_name,
    signature_key
FROM compared_names
JOIN changed USING (snapshot_key, row_key)
ANTI JOIN dead_public_names USING (snapshot_key, public_name)

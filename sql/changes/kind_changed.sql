-- A name now refers to a different kind of object. This is breaking if a method became a property
-- or the reverse, if a method now needs an instance, or if a property can no longer be set.
-- rule: kind_changed
CREATE OR REPLACE MACRO kind_changed(old_id, new_id) AS TABLE
WITH kinds AS (
    SELECT
        public_name, was.kind AS old,
        CASE
            -- A griffe dump does not list setters.
            WHEN was.has_setter AND NOT now.has_setter AND now.kind = 'property'
                AND (SELECT source <> 'griffe' FROM snapshots WHERE snapshot_id = new_id)
                THEN 'read-only property'
            ELSE now.kind
        END AS new
    FROM diff_definitions(old_id, new_id)
)

SELECT
    public_name,
    CASE WHEN new = 'read-only property'
        OR old = 'property' AND new IN ('method', 'classmethod', 'staticmethod', 'function')
        OR new = 'property' AND old IN ('method', 'classmethod', 'staticmethod', 'function')
        OR new = 'method' AND old IN ('classmethod', 'staticmethod', 'function')
        THEN 'breaking' ELSE 'info' END AS severity,
    old, new,
    CASE
        WHEN new = 'read-only property' THEN 'assign'
        WHEN severity = 'breaking' THEN 'any_use'
    END AS affects,
    CASE
        WHEN 'property' IN (old, new) AND new <> 'read-only property'
            AND (
                SELECT count(DISTINCT source) = 2
                FROM snapshots WHERE snapshot_id IN (old_id, new_id)
            )
            THEN 'the two types of input may disagree on which decorators create a property'
    END AS doubt
FROM kinds
WHERE old <> new AND (severity = 'breaking' OR 'class' IN (old, new))

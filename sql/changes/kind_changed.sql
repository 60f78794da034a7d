-- A name now refers to a different kind of object. This is breaking if a method became a property
-- or the reverse, if a method now needs an instance, or if a property can no longer be set.
-- rule: kind_changed
WITH kinds AS (
    SELECT
        pair, public_name, is_same_source, was.kind AS old,
        CASE
            -- A griffe dump does not list setters.
            WHEN was.has_setter AND NOT now.has_setter AND now.kind = 'property'
                AND newer.source <> 'griffe'
                THEN 'read-only property'
            ELSE now.kind
        END AS new
    FROM diff_definitions
    JOIN compared_pairs USING (pair)
)

SELECT
    pair, public_name,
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
        WHEN 'property' IN (old, new) AND new <> 'read-only property' AND NOT is_same_source
            THEN 'the two types of input may disagree on which decorators create a property'
    END AS doubt
FROM kinds
WHERE old <> new AND (severity = 'breaking' OR 'class' IN (old, new))

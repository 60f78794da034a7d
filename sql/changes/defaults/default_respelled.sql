-- A default is written differently but has the same effect, for example because a sentinel replaced
-- the literal value.
-- rule: default_respelled
CREATE OR REPLACE MACRO default_respelled(old_id, new_id) AS TABLE
SELECT
    public_name, 'info' AS severity, param, old, new, old_written, new_written,
    'written ' || old_written || ', then ' || new_written AS note
FROM diff_defaults(old_id, new_id)
WHERE is_equivalent

-- A default is written differently but has the same effect, for example because a sentinel replaced
-- the literal value.
-- rule: default_respelled
SELECT
    subject, 'info' AS severity, param, old, new, old_written, new_written,
    'written ' || old_written || ', then ' || new_written AS note
FROM diff_defaults
ANTI JOIN announced_changes USING (subject, param)
WHERE is_equivalent AND forwarded_to IS NULL

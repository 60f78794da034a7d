-- Omitting an argument now has a different effect, whether or not the signature shows it.
-- rule: default_changed
SELECT
    subject, 'silent' AS severity, param, old, new, old_written, new_written,
    'omit' AS affects, forwarded_to,
    CASE
        WHEN forwarded_to IS NOT NULL THEN 'forwarded to ' || forwarded_to
        WHEN old_written = new_written THEN 'written ' || old_written || ' in both'
        WHEN old <> old_written OR new <> new_written
            THEN 'written ' || old_written || ', then ' || new_written
    END AS note,
    doubt
FROM diff_defaults
WHERE NOT is_equivalent
UNION ALL
-- It seems only respelled, but the library knows better.
SELECT
    subject, 'silent', param, old_written, new_written, old_written, new_written, 'omit', NULL,
    NULL, 'both seem to mean ' || new || ', but the old release announced a change'
FROM diff_defaults
SEMI JOIN announced_changes USING (subject, param)
WHERE is_equivalent AND forwarded_to IS NULL

-- Leaving an argument out has another effect, whether or not the signature shows it.
-- rule: default_changed
CREATE OR REPLACE MACRO default_changed(old_id, new_id) AS TABLE
SELECT
    public_name, 'silent' AS severity, param, old, new, old_written, new_written,
    'leaving out' AS affects,
    CASE
        WHEN old_written = new_written THEN 'written ' || old_written || ' in both'
        WHEN old <> old_written OR new <> new_written
            THEN 'written ' || old_written || ', then ' || new_written
    END AS note,
    CASE verdict
        WHEN 'unproven' THEN 'one effective value is unknown'
        WHEN 'empty' THEN 'None and empty containers usually act alike'
        WHEN 'passed_on' THEN 'None is only handed on, and may act the same'
        WHEN 'guessed' THEN 'the new name may be another parameter'
    END AS doubt
FROM diff_defaults(old_id, new_id)
WHERE verdict <> 'respelled'

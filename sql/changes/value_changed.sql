-- A public constant has a different value.
-- rule: value_changed
CREATE OR REPLACE MACRO value_changed(old_id, new_id) AS TABLE
SELECT public_name, 'info' AS severity, was.value AS old, now.value AS new
FROM diff_definitions(old_id, new_id)
WHERE was.value <> now.value

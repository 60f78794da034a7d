-- A public constant has a different value.
-- rule: value_changed
SELECT pair, public_name, 'info' AS severity, was.value AS old, now.value AS new
FROM diff_definitions
WHERE was.value <> now.value

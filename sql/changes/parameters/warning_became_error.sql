-- What the old release warned of now raises an error. `old` is the value, if one is concerned.
-- A value that choice_removed reports is left to it.
-- rule: warning_became_error
WITH had_choices AS (
    SELECT pair, unnest(names) AS public_name, param, was.choices, now.choices AS remaining
    FROM diff_params
    JOIN diff_subjects USING (pair, subject)
    WHERE was.choices IS NOT NULL AND now.choices IS NOT NULL
)

SELECT
    pair, public_name, 'breaking' AS severity, param, value AS old, min(error) AS new,
    CASE trigger WHEN 'value' THEN 'pass_value' WHEN 'omitted' THEN 'omit' ELSE 'pass' END
        AS affects,
    'it warned: ' || min(message) AS note
FROM ended_warnings
LEFT JOIN had_choices USING (pair, public_name, param)
WHERE error IS NOT NULL AND (trigger <> 'value' OR value IS NOT NULL)
    AND (list_contains(choices, value) AND NOT list_contains(remaining, value)) IS NOT true
GROUP BY pair, public_name, param, trigger, value

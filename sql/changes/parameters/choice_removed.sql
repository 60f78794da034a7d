-- A parameter no longer accepts a value. `old` is that value, and `new` lists those accepted now.
-- A lost member of an enum is left to name_removed.
-- rule: choice_removed
WITH lost AS (
    SELECT
        subject, param, was.choices_evidence AS old_evidence, now.choices,
        now.choices_evidence AS new_evidence, was.choices_enforced AS was_enforced,
        now.choices_enforced AS is_enforced,
        -- A default that the function replaces, such as 'warn', is not meant for callers.
        CASE
            WHEN was.default_info.effective <> was.default_info.value THEN was.default_info.value
        END AS placeholder,
        unnest(list_filter(
            was.choices,
            lambda choice: is_constant(choice) AND NOT list_contains(now.choices, choice)
        )) AS value
    FROM diff_params
    WHERE was.choices IS NOT NULL AND now.choices IS NOT NULL AND replacement IS NULL
)

SELECT
    subject, 'breaking' AS severity, param, value AS old,
    array_to_string(choices, ', ') AS new, 'pass_value' AS affects,
    CASE WHEN NOT is_enforced THEN 'not checked at run time' END AS note,
    CASE
        WHEN new_evidence = 'docstring' THEN 'only the docstring lists the accepted values'
        WHEN NOT list_bool_and(list_transform(choices, lambda choice: is_constant(choice)))
            THEN 'one of the named values may be equal to it'
        WHEN NOT is_enforced AND old_evidence <> new_evidence
            THEN 'the annotation may list fewer values than the code accepts'
        WHEN value = placeholder AND value NOT IN ('None', '''auto''')
            THEN 'it only stood in for the default'
        WHEN value = 'None' AND NOT was_enforced THEN 'None may only have been the default'
    END AS doubt
FROM lost
-- Annotations and docstrings often leave out a None that is accepted.
WHERE is_enforced OR value <> 'None'

-- Whether a condition of the library's code, such as `effective_when`, holds for a call. NULL if
-- that is unknown. `call_values` maps each parameter to the `value` and `class_name` of
-- call_arguments, where a value that is computed is `...`. Only tests of an argument against a
-- constant or a class are decided, and those joined by `and` and `or`.
CREATE OR REPLACE MACRO condition_holds(condition, call_values) AS
CASE
    WHEN condition IS NULL THEN true
    WHEN NOT regexp_matches(condition, '(^| or | and |not )\(') THEN
        -- With false, unknown and true as 0, 1 and 2, `and` is the minimum and `or` the maximum.
        [false, NULL, true][1 + list_max([
            list_min([
                coalesce(2 * test_holds(clause, call_values)::INTEGER, 1)
                FOR clause IN string_split(replace(alternative, 'self.', ''), ' and ')
            ])
            FOR alternative IN string_split(condition, ' or ')
        ])]
END

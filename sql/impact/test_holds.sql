-- Decides one test for condition_holds, such as `size is None` or `isinstance(text, str)`.
CREATE OR REPLACE MACRO test_holds(clause, call_values) AS
[
    starts_with(clause, 'not ') <> CASE
        WHEN regexp_matches(test.rest, '^ is( not)? None$')
            THEN (test.given = 'None') <> contains(test.rest, 'not')
        WHEN starts_with(test.rest, ', ') THEN CASE
            WHEN test.class_name IN regexp_extract_all(
                replace(test.rest, 'string_types', 'str'), '\w+'
            ) THEN true
            -- An object of another class may still belong to a subclass.
            WHEN regexp_full_match(test.rest, '([(), |]|str|bytes|list|tuple|dict|set)+')
                AND test.class_name = lower(test.class_name) THEN false
        END
        WHEN NOT is_constant(test.given) THEN NULL
        WHEN test.rest = '' THEN NOT is_false_value(test.given)
        WHEN regexp_matches(test.rest, '^ (==|!=|is|is not) ') AND is_constant(test.compared)
            THEN coalesce(
                try_cast(test.given AS DOUBLE) = try_cast(test.compared AS DOUBLE),
                test.given = test.compared
            ) <> regexp_matches(test.rest, '^ (!=|is not)')
        WHEN regexp_matches(test.rest, '^ (not )?in ') AND is_constant(test.compared)
            THEN test.given IN string_split(trim(test.compared, '([,])'), ', ')
            <> starts_with(test.rest, ' not')
    END
    FOR test IN [
        {
            given: held.value, class_name: held.class_name,
            rest: regexp_replace(clause, '^(not )?(isinstance\()?\w+', ''),
            compared: regexp_replace(clause, '^(not )?\w+ (==|!=|is not|is|not in|in) ', '')
        }
        FOR held IN [call_values[regexp_extract(clause, '^(?:not )?(?:isinstance\()?(\w+)', 1)]]
    ]
][1]

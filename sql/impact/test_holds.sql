-- Decides one test for condition_holds, such as `size is None` or `isinstance(text, str)`.
CREATE OR REPLACE MACRO test_holds(clause, call_values) AS
[
    starts_with(clause, 'not ') <> CASE
        WHEN regexp_matches(test.rest, '^ is( not)? None$')
            THEN (test.given = 'None') <> contains(test.rest, 'not')
        WHEN NOT is_constant(test.given) THEN NULL
        WHEN test.rest = '' THEN NOT is_false_value(test.given)
        WHEN regexp_matches(test.rest, '^, (str|[\w.]*string_types)\)$')
            THEN test.given[1] IN ('''', '"')
        WHEN regexp_matches(test.rest, '^ (==|!=|is|is not) ') AND is_constant(test.compared)
            THEN coalesce(
                try_cast(test.given AS DOUBLE) = try_cast(test.compared AS DOUBLE),
                test.given = test.compared
            ) <> regexp_matches(test.rest, '^ (!=|is not)')
        WHEN regexp_matches(test.rest, '^ (not )?in ') AND is_constant(test.compared)
            THEN test.given IN string_split(trim(test.compared, '([,])'), ', ')
            <> starts_with(test.rest, ' not')
    END
    FOR test IN [{
        given: call_values[regexp_extract(clause, '^(?:not )?(?:isinstance\()?(\w+)', 1)],
        rest: regexp_replace(clause, '^(not )?(isinstance\()?\w+', ''),
        compared: regexp_replace(clause, '^(not )?\w+ (==|!=|is not|is|not in|in) ', '')
    }]
][1]

-- The text shown in the `affects` column for a code. A code names the kind of use that a change
-- affects. Change rules and call_impact use only the codes, and this is the list of them.
CREATE OR REPLACE MACRO affects_label(affects_code) AS
CASE
    WHEN affects_code IS NULL THEN NULL
    WHEN affects_code = 'any_use' THEN 'any use'
    WHEN affects_code = 'call' THEN 'calling'
    WHEN affects_code = 'assign' THEN 'assigning'
    WHEN affects_code = 'subclass' THEN 'subclassing'
    WHEN affects_code = 'catch' THEN 'catching'
    WHEN affects_code = 'isinstance' THEN 'isinstance'
    WHEN affects_code = 'omit' THEN 'leaving out'
    WHEN affects_code = 'pass' THEN 'passing'
    WHEN affects_code = 'pass_value' THEN 'passing that value'
    WHEN affects_code = 'pass_by_position' THEN 'passing by position'
    WHEN affects_code = 'pass_by_keyword' THEN 'passing by keyword'
    WHEN affects_code = 'extra_positional' THEN 'extra positional arguments'
    WHEN affects_code = 'extra_keyword' THEN 'extra keyword arguments'
    ELSE error('affects_label.sql does not list the code ' || affects_code)
END

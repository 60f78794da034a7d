-- Whether canonical Python text is a constant that a test such as `if value:` treats as false.
CREATE OR REPLACE MACRO is_false_value(canonical) AS
canonical IN ('None', 'False', '0', '0.0', '''''', 'b''''', '()', '[]', '{}', 'set()')

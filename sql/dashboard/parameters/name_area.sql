-- The part of a library that a public name is in: its first two parts, not counting its last.
CREATE OR REPLACE MACRO name_area(dotted) AS
array_to_string(string_split(dotted, '.')[:-2][:2], '.')

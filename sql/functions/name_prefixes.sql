-- A dotted name and each name that contains it: a, a.b and a.b.c for a.b.c. A join on these can use
-- a hash table, unlike one on is_under.
CREATE OR REPLACE MACRO name_prefixes(dotted_name) AS
list_transform(
    range(1, len(string_split(dotted_name, '.')) + 1),
    lambda depth: array_to_string(string_split(dotted_name, '.')[:depth], '.')
)

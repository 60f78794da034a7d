-- A list of names as text in which "contains [name]" matches exactly that name.
CREATE OR REPLACE MACRO bracketed(items) AS '[' || array_to_string(items, '] [') || ']'

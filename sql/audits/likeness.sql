-- How alike two lists of parameter names are, from 0 (none shared) to 1 (all shared).
CREATE OR REPLACE MACRO likeness(some_names, other_names) AS
2 * len(list_intersect(some_names, other_names)) / (len(some_names) + len(other_names))

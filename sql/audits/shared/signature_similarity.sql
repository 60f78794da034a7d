-- The similarity of two lists of parameter names, from 0 (no name in common) to 1 (the same names).
CREATE OR REPLACE MACRO signature_similarity(some_names, other_names) AS
2 * len(list_intersect(some_names, other_names)) / (len(some_names) + len(other_names))

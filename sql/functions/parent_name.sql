-- A dotted name without its last part. The result is an empty string if the name has only one part.
CREATE OR REPLACE MACRO parent_name(dotted) AS
    left(dotted, greatest(length(dotted) - length(split_part(dotted, '.', -1)) - 1, 0))

-- A dotted name without its first part. A name of one part is returned as it is.
CREATE OR REPLACE MACRO after_first_dot(dotted) AS
regexp_replace(dotted, '^\w+\.(\w)', '\1')

-- Whether a dotted name equals a package name or is inside that package: a.b is under a, and ab is
-- not.
CREATE OR REPLACE MACRO is_under(dotted_name, package_name) AS
-- The first test alone lets DuckDB skip most rows.
starts_with(dotted_name, package_name)
AND (dotted_name = package_name OR starts_with(dotted_name, package_name || '.'))

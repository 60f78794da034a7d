-- Whether a dotted name is a package or lies below it: a.b is under a, and ab is not.
CREATE OR REPLACE MACRO is_under(dotted_name, package_name) AS
starts_with(dotted_name || '.', package_name || '.')

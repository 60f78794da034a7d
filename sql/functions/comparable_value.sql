-- Normalizes the text of a constant so that equivalent values compare equal. For example, 1, 1.0
-- and True are equivalent, and so are (0, 1) and [0.0, 1.0].
CREATE OR REPLACE MACRO comparable_value(canonical) AS
CASE
    WHEN canonical = 'True' THEN '1'
    WHEN canonical = 'False' THEN '0'
    WHEN regexp_matches(canonical, '^b?[''"]') THEN canonical
    ELSE replace(regexp_replace(translate(canonical, '[]', '()'), '\.0\b', '', 'g'), ',)', ')')
END

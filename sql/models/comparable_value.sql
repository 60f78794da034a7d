-- A default with numbers spelt one way, so that 1, 1.0 and True, which Python holds equal, match.
CREATE OR REPLACE MACRO comparable_value(canonical) AS
CASE canonical
    WHEN 'True' THEN '1'
    WHEN 'False' THEN '0'
    ELSE coalesce(regexp_replace(try_cast(canonical AS DOUBLE)::VARCHAR, '\.0$', ''), canonical)
END

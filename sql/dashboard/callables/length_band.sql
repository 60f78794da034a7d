-- The histogram bin for a signature with this many parameters.
CREATE OR REPLACE MACRO length_band(param_count) AS
CASE
    WHEN param_count < 8 THEN param_count::VARCHAR
    WHEN param_count < 12 THEN '8-11'
    WHEN param_count < 20 THEN '12-19'
    ELSE '20+'
END

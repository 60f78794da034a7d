-- Spells equal numbers alike, so that 1.0 is 1 and -0.0 is 0. `as_number` is NULL for any other
-- value, which is returned as it is.
CREATE OR REPLACE MACRO merged_number(canonical, as_number) AS
CASE
    WHEN as_number IS NULL THEN canonical
    WHEN as_number = 0 THEN '0'
    WHEN ends_with(canonical, '.0') THEN canonical[:-3]
    ELSE canonical
END

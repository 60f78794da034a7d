-- The start of a description, for a table that has many. A callable's own page shows all of it.
CREATE OR REPLACE MACRO shortened(prose) AS
CASE WHEN length(prose) > 160 THEN regexp_replace(prose[:160], '\s*\S*$', '') || '…' ELSE prose END

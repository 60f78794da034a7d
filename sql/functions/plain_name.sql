-- Normalizes the name of a library or distribution as PEP 503 specifies.
CREATE OR REPLACE MACRO plain_name(raw_name) AS
regexp_replace(lower(raw_name), '[-_.]+', '-', 'g')

-- A library's or a distribution's name as PEP 503 spells it.
CREATE OR REPLACE MACRO plain_name(spelt) AS
regexp_replace(lower(spelt), '[-_.]+', '-', 'g')

-- The versions in which a parameter's description says that it was added. A note with other text
-- is often about one new value of the parameter.
CREATE OR REPLACE MACRO noted_additions(description) AS
version_notes(description, 'Added', '^$|\b(param|argument|keyword)')

-- The versions in which a parameter's description says that its default changed.
CREATE OR REPLACE MACRO noted_default_changes(description) AS
version_notes(description, 'Changed', 'default')

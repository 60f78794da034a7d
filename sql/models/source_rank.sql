-- Lowest for the source that a release is best known from. That of a new reader comes last.
CREATE OR REPLACE MACRO source_rank(name) AS
coalesce(list_position(['source', 'griffe', 'mypy', 'catalog'], name), 5)

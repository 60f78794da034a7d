-- The order of preference among the sources of one release; the lowest rank is preferred. A source
-- that is not listed here ranks last.
CREATE OR REPLACE MACRO source_rank(name) AS
coalesce(list_position(['source', 'griffe', 'mypy', 'catalog'], name), 5)

-- A short name for an input. Every mypy cache is named .mypy_cache, so a name that starts with a
-- dot keeps its folder.
CREATE OR REPLACE MACRO input_name(path) AS regexp_extract(path, '([^/\\]+[/\\]\.)?[^/\\]*$')

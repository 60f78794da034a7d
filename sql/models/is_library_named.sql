-- Whether a name is a library's import name or its distribution's, in any PEP 503 spelling.
CREATE OR REPLACE MACRO is_library_named(asked, import_name, distribution_name) AS
list_contains(
    [
        regexp_replace(lower(import_name), '[-_.]+', '-', 'g'),
        regexp_replace(lower(distribution_name), '[-_.]+', '-', 'g')
    ],
    regexp_replace(lower(asked), '[-_.]+', '-', 'g')
)

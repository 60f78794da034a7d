-- Whether a name is a library's import name or its distribution's, in any PEP 503 spelling. An
-- import name that is loaded means that library alone, not the others that its wheel holds.
CREATE OR REPLACE MACRO is_library_named(asked, import_name, distribution_name) AS
coalesce(
    plain_name(asked) = plain_name(
        CASE
            WHEN list_contains(
                (SELECT list(plain_name(loaded.library)) FROM snapshots AS loaded),
                plain_name(asked)
            ) THEN import_name
            ELSE distribution_name
        END
    ),
    false
)

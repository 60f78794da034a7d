-- Whether a requested name matches a library's import name or its distribution name, after PEP 503
-- normalization. If the name is the import name of a loaded library, it matches only that library,
-- and not the other libraries in the same wheel.
CREATE OR REPLACE MACRO is_library_named(requested, import_name, distribution_name) AS
coalesce(
    plain_name(requested) = plain_name(
        CASE
            WHEN list_contains(
                (SELECT list(plain_name(loaded.library)) FROM snapshots AS loaded),
                plain_name(requested)
            ) THEN import_name
            ELSE distribution_name
        END
    ),
    false
)

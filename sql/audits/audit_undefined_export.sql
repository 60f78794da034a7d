-- A module offers a name, by __all__ or an import from its own library, that nothing binds.
-- rule: undefined_export
-- why: Importing the name fails, and so does a star import of the module.
-- remedy: Define the name, or take it out of __all__ or the import.
CREATE OR REPLACE MACRO audit_undefined_export(id) AS TABLE
SELECT
    'breaking' AS severity,
    name, NULL::VARCHAR AS param, NULL::VARCHAR AS callable_id,
    message AS evidence,
    1.0 AS weight
FROM diagnostics
WHERE snapshot_id = id AND code = 'undefined_export' AND name NOT LIKE '%.\_%' ESCAPE '\'
    AND parent_name(name) IN (
    SELECT public_name FROM names WHERE snapshot_id = id AND kind = 'module'
)

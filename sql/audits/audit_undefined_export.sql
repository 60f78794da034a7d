-- A module exports a name that is never defined. The name is listed in __all__, or imported from
-- another module of the same library.
-- rule: undefined_export
-- why: Importing the name fails, and so does a star import of the module.
-- remedy: Define the name, or remove it from __all__ or from the import.
SELECT
    'breaking' AS severity,
    name, NULL::VARCHAR AS param, NULL::VARCHAR AS callable_id,
    message AS evidence,
    audit_weights().undefined_export AS weight
FROM diagnostics
WHERE snapshot_id = id AND code = 'undefined_export' AND name NOT LIKE '%.\_%' ESCAPE '\'
    AND parent_name(name) IN (
        SELECT public_name FROM names JOIN (SELECT id AS snapshot_id) USING (snapshot_id)
        WHERE kind = 'module'
    )

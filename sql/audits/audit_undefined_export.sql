-- A module's __all__ lists a name that nothing in it binds.
-- rule: undefined_export
-- why: Importing the name fails, and so does a star import of the module.
-- remedy: Define the name, or take it out of __all__.
CREATE OR REPLACE MACRO audit_undefined_export(id) AS TABLE
SELECT
    'breaking' AS severity,
    name, NULL::VARCHAR AS param, NULL::VARCHAR AS callable_id,
    'in __all__, but not defined' AS evidence,
    1.0 AS weight
FROM diagnostics
WHERE snapshot_id = id AND code = 'undefined_export' AND parent_name(name) IN (
    SELECT public_name FROM names WHERE snapshot_id = id AND kind = 'module'
)

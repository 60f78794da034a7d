-- The inconsistencies within a library, in the order to fix them, as `sigmart audit` lists them.
-- If several distributions share the library's name, each is audited in turn.
-- grain: rule, callable and parameter.
CREATE OR REPLACE MACRO audit_findings(
    for_library, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
WITH audited AS MATERIALIZED (
    SELECT own_ids, library, project
    FROM chosen_snapshots(
        for_library := for_library, for_version := for_version, for_source := for_source,
        for_snapshot := for_snapshot
    )
    QUALIFY row_number() OVER (PARTITION BY library, project ORDER BY version_key DESC) = 1
)

SELECT rule, severity, name, param, evidence, file, line
FROM release_audit((SELECT flatten(list(own_ids ORDER BY library, project)) FROM audited))

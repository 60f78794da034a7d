-- The inconsistencies within a library, in the order to fix them, as `sigmart audit` lists them.
-- grain: rule, callable and parameter.
CREATE OR REPLACE MACRO audit_findings(
    for_library, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
WITH audited AS MATERIALIZED (
    SELECT own_ids
    FROM chosen_snapshots(
        for_library := for_library, for_version := for_version, for_source := for_source,
        for_snapshot := for_snapshot
    )
    ORDER BY version_key DESC, library
    LIMIT 1
)

SELECT rule, severity, name, param, evidence, file, line
FROM release_audit((SELECT own_ids FROM audited))

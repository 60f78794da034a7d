-- The rows of audit_findings for a release that has one snapshot. It is several times faster,
-- because a constant id lets DuckDB skip the other snapshots.
-- grain: rule, callable and parameter.
CREATE OR REPLACE MACRO single_audit(for_only_id) AS TABLE
SELECT rule, severity, name, param, evidence, file, line FROM snapshot_audit(for_only_id)

-- The inconsistencies within several snapshots, such as the partial dumps of one release. Each is
-- audited apart, and a finding that several of them have is listed for the first.
-- grain: rule, callable and parameter.
CREATE OR REPLACE MACRO release_audit(ids) AS TABLE
-- Recursion audits one snapshot at a time. A lateral join would scan every loaded snapshot.
WITH RECURSIVE audits AS (
    SELECT
        ids AS waiting,
        NULL::STRUCT(
            rule VARCHAR, severity VARCHAR, name VARCHAR, param VARCHAR, evidence VARCHAR,
            file VARCHAR, line INTEGER, names VARCHAR[]
        )[] AS findings
    UNION ALL
    SELECT waiting[2:], (
        SELECT list(finding ORDER BY place)
        FROM (
            SELECT finding, row_number() OVER () AS place
            FROM snapshot_audit((SELECT waiting[1] FROM audits)) AS finding
        )
    )
    FROM audits
    WHERE len(waiting) > 0
),

listed AS (
    SELECT
        len(waiting) AS still_waiting, generate_subscripts(findings, 1) AS place,
        unnest(findings) AS finding
    FROM audits
)

SELECT unnest(finding)
FROM listed
QUALIFY still_waiting = max(still_waiting) OVER (
    PARTITION BY finding.rule, finding.name, finding.param
)
ORDER BY still_waiting DESC, place

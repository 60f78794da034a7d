-- The inconsistencies within one snapshot, best first: by severity, then by each rule's `weight`,
-- which is from 0 to 1.
-- grain: rule, callable and parameter.
CREATE OR REPLACE MACRO snapshot_audit(id) AS TABLE
WITH places AS (
    SELECT callable_id, file, line
    FROM (FROM callables WHERE snapshot_id = id)
    JOIN modules USING (snapshot_id, module)
),

aliases AS (
    SELECT preferred_name, list(public_name ORDER BY public_name) AS all_names
    FROM names
    WHERE snapshot_id = id
    GROUP BY preferred_name
)

SELECT
    rule, severity, name, param, evidence, file, line, coalesce(all_names, [name]) AS names
FROM all_audits(id)
LEFT JOIN places USING (callable_id)
LEFT JOIN aliases ON preferred_name = name
ORDER BY list_position(['breaking', 'silent', 'info'], severity), weight DESC, rule, name, param

-- The inconsistencies within one snapshot, in the order to fix them. Each rule gives its findings a
-- `weight` from 0 to 1, which estimates how likely a maintainer is to want to fix them.
-- grain: rule, callable and parameter.
CREATE OR REPLACE MACRO snapshot_audit(id) AS TABLE
WITH locations AS (
    SELECT callable_id, file, line
    FROM (FROM callables WHERE snapshot_id = id)
    JOIN modules USING (snapshot_id, module)
),

-- A rule may find the same thing in several overloads.
findings AS (
    FROM all_audits(id)
    LEFT JOIN locations USING (callable_id)
    QUALIFY row_number() OVER (PARTITION BY rule, name, param, evidence ORDER BY line) = 1
),

aliases AS (
    SELECT
        preferred_name, list(public_name ORDER BY public_name) AS all_names,
        bool_or(is_exported) AS is_exported
    FROM names
    JOIN (SELECT id AS snapshot_id) USING (snapshot_id)
    GROUP BY preferred_name
)

SELECT
    rule, severity, name, param, evidence, coalesce(findings.file, containers.file) AS file, line,
    coalesce(all_names, [name]) AS names
FROM findings
LEFT JOIN (SELECT module, file FROM modules WHERE snapshot_id = id) AS containers
    ON containers.module = parent_name(name)
LEFT JOIN aliases ON preferred_name = name
ORDER BY
    -- Rank names with fewer dots higher, because more people use them.
    weight * pow(audit_weights().name_part_factor, len(string_split(name, '.')))
        * CASE WHEN NOT is_exported THEN audit_weights().internal_factor ELSE 1 END
        * pow(count(*) OVER (PARTITION BY rule, name), audit_weights().repetition_exponent) DESC,
    rule, name, param

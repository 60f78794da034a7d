-- The inconsistencies within one snapshot, best first. Each rule gives its findings a `weight`
-- from 0 to 1: how likely a maintainer is to want the thing changed.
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
    rule, severity, name, param, evidence, coalesce(places.file, holders.file) AS file, line,
    coalesce(all_names, [name]) AS names
FROM all_audits(id)
LEFT JOIN places USING (callable_id)
LEFT JOIN (SELECT module, file FROM modules WHERE snapshot_id = id) AS holders
    ON holders.module = parent_name(name)
LEFT JOIN aliases ON preferred_name = name
ORDER BY
    -- Short names are the ones that most people use.
    weight * pow(0.92, len(string_split(name, '.'))) DESC,
    rule, name, param

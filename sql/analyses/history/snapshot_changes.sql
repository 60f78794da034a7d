-- The changes between two snapshots, most severe first, as `sigmart diff` lists them. A change that
-- is not proven has the severity info, and `note` gives the reason.
-- grain: change to one definition. `names` lists every affected name, the preferred one first.
CREATE OR REPLACE MACRO snapshot_changes(old_id, new_id) AS TABLE
WITH found AS MATERIALIZED (
    SELECT
        *, row_number() OVER () AS change_id,
        CASE WHEN change = 'name_removed' THEN old_id ELSE new_id END AS located_in
    FROM diff_changes(old_id, new_id)
),

places AS (
    SELECT change_id, file, line FROM change_places('found', old_id, new_id)
),

notices AS (
    SELECT change_id, was_deprecated FROM prior_notices('found', old_id)
)

SELECT
    name, names, change, severity, param, old, new, params, old_written, new_written,
    affects_label(affects) AS affects,
    doubt IS NULL AS is_proven,
    nullif(concat_ws(
        '; ', note, 'not proven: ' || doubt, 'internal: ' || imported_as || ' is an import'
    ), '') AS note,
    file, line, was_deprecated,
    CASE
        WHEN severity <> 'info' THEN 'major'
        WHEN doubt IS NOT NULL THEN NULL
        WHEN imported_as IS NULL AND change IN (
            'name_added', 'param_added', 'default_added', 'param_kind_changed', 'newly_deprecated'
        ) THEN 'minor'
        ELSE 'patch'
    END AS bump
FROM found
LEFT JOIN places USING (change_id)
LEFT JOIN notices USING (change_id)
ORDER BY
    list_position(['breaking', 'silent', 'info'], severity), is_proven,
    len(string_split(name, '.')) - len(regexp_extract_all(name, '\.[A-Z]\w*\.')), name, change,
    param, old, new

-- The changes between two snapshots, most severe first, as `sigmart diff` lists them. A change that
-- is not proven has the severity info, and `note` gives the reason.
-- grain: change to one definition. `names` lists every affected name, the preferred one first.
CREATE OR REPLACE MACRO snapshot_changes(old_id, new_id) AS TABLE
SELECT
    name, names, change, severity, param, old, new, params, old_written, new_written,
    affects_label(affects) AS affects,
    doubt IS NULL AS is_proven,
    nullif(concat_ws(
        '; ', note, 'not proven: ' || doubt, 'internal: ' || imported_as || ' is an import'
    ), '') AS note
FROM diff_changes(old_id, new_id)
ORDER BY
    list_position(['breaking', 'silent', 'info'], severity), is_proven,
    len(string_split(name, '.')) - len(regexp_extract_all(name, '\.[A-Z]\w*\.')), name, change,
    param

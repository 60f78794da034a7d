-- The diff's result: the columns of the table `changes`, and after them the codes and the doubt of
-- diff_changes, which `impact` reads. `position` puts the most severe changes of a pair first.
-- grain: pair and change to one definition.
SELECT
    pair, name, names, change, severity, param, old, new, params, old_written, new_written,
    affects_label(diff_changes.affects) AS affects,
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
    END AS bump,
    row_number() OVER (
        PARTITION BY pair
        ORDER BY
            list_position(['breaking', 'silent', 'info'], severity), doubt IS NULL,
            len(string_split(name, '.')) - len(regexp_extract_all(name, '\.[A-Z]\w*\.')), name,
            change, param, old, new
    ) AS position,
    coalesce(diff_changes.affects, warns_on) AS affects_code, doubt
FROM diff_changes
LEFT JOIN change_places USING (change_id)
LEFT JOIN prior_notices USING (change_id)

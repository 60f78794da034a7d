-- The changes that can affect code that uses a name. `affects` is one of the codes in
-- affects_label. `doubt` says why a change is not proven.
-- `change_table` has the columns of listed_changes.
-- grain: change. `names` lists every name that it applies to.
CREATE OR REPLACE MACRO affecting_changes(old_id, new_id, change_table) AS TABLE
SELECT
    name, names, change, param, params, old, new,
    -- Removing a name that was public only by accident still breaks the code that uses it.
    CASE WHEN change = 'name_removed' THEN 'breaking' ELSE severity END AS stated_severity,
    CASE WHEN change = 'value_changed' THEN 'any_use' ELSE affects_code END AS affects,
    doubt, was_deprecated
FROM query_table(change_table)
WHERE (affects_code IS NOT NULL OR change IN ('value_changed', 'warning_removed'))
    -- A new placeholder of unknown effect says nothing about a call.
    AND (change <> 'default_changed' OR is_proven OR is_constant(new) AND new <> '''deprecated''')
UNION ALL
SELECT name, [name], 'name_removed', NULL, [], NULL, NULL, 'breaking', 'any_use', NULL, NULL
FROM removed_private_names(old_id, new_id)

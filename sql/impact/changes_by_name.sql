-- The changes that can affect code that uses a name, listed once under every name that they apply
-- to. `affects` is one of the codes in affects_label. `doubt` says why a change is not proven.
-- grain: change and old name.
CREATE OR REPLACE MACRO changes_by_name(old_id, new_id) AS TABLE
WITH public_changes AS (
    SELECT
        unnest(names) AS used_name, name, names, change, param, params, old, new,
        -- Removing a name that was public only by accident still breaks the code that uses it.
        CASE WHEN change = 'name_removed' THEN 'breaking' ELSE severity END AS stated_severity,
        coalesce(affects, warns_on) AS affects, doubt
    FROM diff_changes(old_id, new_id)
)

SELECT used_name, name, names, change, param, params, old, new, stated_severity, affects, doubt
FROM public_changes
WHERE affects <> 'assign'
UNION ALL
SELECT name, name, [name], 'name_removed', NULL, [], NULL, NULL, 'breaking', 'any_use', NULL
FROM removed_private_names(old_id, new_id)

-- The changes that can affect a use of a name, each under every name that it concerns.
-- `doubt` is why it is not proven.
-- grain: change and old name.
CREATE OR REPLACE MACRO changes_by_name(old_id, new_id) AS TABLE
WITH public_changes AS (
    SELECT
        unnest(names) AS used_name, name, names, change, param, params, old, new,
        -- A name that was public only by accident still breaks the code that uses it.
        CASE WHEN change = 'name_removed' THEN 'breaking' ELSE severity END AS stated_severity,
        CASE
            WHEN change <> 'newly_deprecated' THEN affects
            WHEN param IS NULL THEN 'any use'
            WHEN new = 'passing it by position' THEN 'passing by position'
            ELSE 'passing'
        END AS affects,
        CASE WHEN is_proven THEN NULL ELSE regexp_extract(note, 'not proven: (.*)', 1) END AS doubt
    FROM snapshot_changes(old_id, new_id)
)

SELECT used_name, name, names, change, param, params, old, new, stated_severity, affects, doubt
FROM public_changes
WHERE affects <> 'assigning'
UNION ALL
SELECT name, name, [name], 'name_removed', NULL, [], NULL, NULL, 'breaking', 'any use', NULL
FROM lost_private_names(old_id, new_id)

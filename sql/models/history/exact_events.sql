-- What searches for exact releases have proven. `changes` lists the kinds of change that it dates.
-- A new spelling with the same effect dates none.
-- grain: public name, parameter and release.
SELECT
    library, name AS public_name, param, event, version,
    CASE
        WHEN event = 'added' THEN ['name_added', 'param_added']
        WHEN event = 'removed' THEN ['name_removed', 'param_removed', 'param_renamed']
        WHEN old_effective = new_effective THEN ['default_respelled']
        ELSE ['default_changed', 'default_added', 'default_removed']
    END AS changes
FROM exact_changes
WHERE is_exact

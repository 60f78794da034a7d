-- Whether the old snapshot had deprecated what a change takes away. `listed` names a table with the
-- columns of diff_changes, and `change_id`. NULL means that the snapshot cannot tell.
-- grain: change that removes a name, a parameter, a value, or a way to pass an argument.
CREATE OR REPLACE MACRO prior_notices(listed, old_id) AS TABLE
WITH removals AS (
    SELECT change_id, change, name, names, params, affects
    FROM query_table(listed)
    WHERE change IN (
        'name_removed', 'param_removed', 'param_renamed', 'keyword_removed', 'choice_removed'
    ) OR change = 'param_kind_changed' AND affects IS NOT NULL
),

notices AS (
    SELECT public_name, param FROM deprecations WHERE snapshot_id = old_id
    UNION
    SELECT public_name, NULL FROM api WHERE snapshot_id = old_id AND callable_deprecated IS NOT NULL
    UNION
    SELECT public_name, param FROM api WHERE snapshot_id = old_id AND deprecated IS NOT NULL
    UNION
    SELECT public_name, former_name FROM api WHERE snapshot_id = old_id AND former_name IS NOT NULL
),

whole_notices AS (SELECT public_name FROM notices WHERE param IS NULL),

-- The notice of a class or a module covers what it contains.
containers AS (SELECT change_id, unnest(name_prefixes(name)) AS public_name FROM removals),

members AS (
    SELECT change_id, unnest(names) AS public_name FROM removals WHERE change = 'name_removed'
),

passed AS (SELECT change_id, name AS public_name, affects, unnest(params) AS param FROM removals),

announced AS (
    SELECT change_id FROM containers SEMI JOIN whole_notices USING (public_name)
    UNION
    -- A module whose functions and classes were all deprecated.
    SELECT change_id
    FROM members
    JOIN (FROM names WHERE snapshot_id = old_id AND kind IN ('class', 'callable'))
        USING (public_name)
    GROUP BY change_id
    HAVING bool_and(public_name IN (FROM whole_notices))
    UNION
    SELECT change_id
    FROM passed
    LEFT JOIN notices USING (public_name, param)
    LEFT JOIN (FROM api WHERE snapshot_id = old_id AND warns_if_positional)
        USING (public_name, param)
    GROUP BY change_id
    HAVING bool_and(
        notices.param IS NOT NULL
        OR coalesce(warns_if_positional AND affects = 'pass_by_position', false)
    )
),

-- Only Python code shows that there was no warning: a dump, a stub or a compiled module does not.
readable AS (
    SELECT public_name
    FROM (FROM names WHERE snapshot_id = old_id)
    JOIN (SELECT snapshot_id, python_version FROM snapshots) USING (snapshot_id)
    JOIN (SELECT snapshot_id, module AS read_module, file, is_read FROM modules) USING (snapshot_id)
    WHERE read_module = coalesce(module, target)
        AND source = 'source' AND python_version IS NOT NULL AND is_read AND file LIKE '%.py'
)

SELECT
    change_id,
    CASE
        WHEN change_id IN (FROM announced) THEN true
        -- Notices about a single value are not recorded.
        WHEN change <> 'choice_removed' AND name IN (FROM readable) THEN false
    END AS was_deprecated
FROM removals

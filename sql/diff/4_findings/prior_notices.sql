-- Whether the old snapshot had deprecated what a change takes away. NULL means that the snapshot
-- cannot tell.
-- grain: change that removes a name, a parameter, a value, or a way to pass an argument.
WITH removals AS MATERIALIZED (
    SELECT
        change_id, old_key AS snapshot_key, change, name AS public_name, names, params, old,
        affects,
        older.source = 'source' AND older.has_details AS is_from_code
    FROM diff_changes
    JOIN compared_pairs USING (pair)
    WHERE change IN (
        'name_removed', 'param_removed', 'param_renamed', 'keyword_removed', 'choice_removed'
    ) OR change = 'param_kind_changed' AND affects IS NOT NULL
),

named AS MATERIALIZED (
    SELECT change_id, snapshot_key, public_name, signature_key, coalesce(module, target) AS module
    FROM removals
    JOIN compared_names USING (snapshot_key, public_name)
),

-- The notice of a class or a module covers what it contains.
containers AS (
    SELECT change_id, snapshot_key, unnest(name_prefixes(public_name)) AS public_name FROM removals
),

members AS (
    SELECT change_id, snapshot_key, unnest(names) AS public_name
    FROM removals WHERE change = 'name_removed'
),

param_notices AS (
    SELECT change_id, param, false AS is_positional_only
    FROM named
    JOIN compared_deprecations USING (snapshot_key, public_name)
    UNION ALL
    SELECT
        change_id,
        unnest([
            CASE WHEN deprecated IS NOT NULL THEN param END, former_name,
            CASE WHEN warns_if_positional THEN param END
        ]),
        unnest([false, false, true])
    FROM named
    JOIN signature_params USING (signature_key)
    WHERE overload IS NOT NULL
),

passed AS (SELECT change_id, affects, unnest(params) AS param FROM removals),

warned AS MATERIALIZED (
    SELECT
        change_id,
        CASE
            WHEN change = 'name_removed' THEN trigger = 'call' AND condition IS NULL
            WHEN change = 'choice_removed' THEN list_contains("values", old)
            ELSE list_contains(params, param) AND trigger = 'passed'
        END AS is_notice
    FROM removals
    JOIN compared_names USING (snapshot_key, public_name)
    JOIN compared_warnings AS given
        ON given.snapshot_key = removals.snapshot_key AND NOT is_error
        AND given.full_name = coalesce(compared_names.full_name, target)
    WHERE is_notice OR list_contains(params, param) OR param IS NULL
),

announced AS (
    SELECT change_id
    FROM containers
    SEMI JOIN (FROM compared_names WHERE deprecated IS NOT NULL) USING (snapshot_key, public_name)
    UNION
    SELECT change_id FROM warned WHERE is_notice
    UNION
    -- A module whose functions and classes were all deprecated.
    SELECT change_id
    FROM members
    JOIN compared_names USING (snapshot_key, public_name)
    WHERE kind IN ('class', 'callable')
    GROUP BY change_id
    HAVING count(deprecated) = count(*)
    UNION
    SELECT passed.change_id
    FROM passed
    LEFT JOIN param_notices AS notice
        ON notice.change_id = passed.change_id AND notice.param = passed.param
        AND (NOT is_positional_only OR affects = 'pass_by_position')
    GROUP BY passed.change_id
    HAVING count(notice.param) = count(*)
),

-- Only Python code shows that there was no warning: a dump, a stub or a compiled module does not.
readable AS (
    SELECT change_id
    FROM named
    JOIN compared_modules USING (snapshot_key, module)
    WHERE is_read AND file LIKE '%.py'
)

SELECT
    change_id,
    CASE
        WHEN change_id IN (FROM announced) THEN true
        -- A warning under a condition that is not understood may have been the notice.
        WHEN change_id IN (SELECT change_id FROM warned) THEN NULL
        WHEN change <> 'choice_removed' AND is_from_code AND change_id IN (FROM readable) THEN false
    END AS was_deprecated
FROM removals

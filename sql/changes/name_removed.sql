-- A public name no longer resolves, or now fails whenever it is used. If the object still exists,
-- `new` is another name for it. A removed module is one row, whose `names` include its contents.
-- Removing an import that a module made for its own use is only info, because the name was public
-- by accident.
-- rule: name_removed
CREATE OR REPLACE MACRO name_removed(old_id, new_id) AS TABLE
WITH removals AS (
    SELECT
        public_name, preferred_name, via_module, via_class, old_kind, old_target, doubt, dead_reason
    FROM diff_removals(old_id, new_id)
    -- An attribute that was removed with the constructor parameter of the same name is reported
    -- only as a removed parameter.
    WHERE old_kind IS DISTINCT FROM 'variable' OR public_name NOT IN (
        SELECT public_name || '.' || param FROM diff_params(old_id, new_id) WHERE now IS NULL
    )
),

old_names AS (
    SELECT public_name, target, kind, via_class, preferred_name
    FROM names WHERE snapshot_id = old_id
),

new_names AS (
    SELECT public_name, kind FROM names
    WHERE snapshot_id = new_id AND via_class IS NULL AND public_name = preferred_name
),

other_names AS (
    SELECT old_names.target, min(kept.preferred_name) AS public_name
    FROM old_names
    JOIN names AS kept ON kept.snapshot_id = new_id AND kept.public_name = old_names.public_name
    WHERE old_names.via_class IS NULL
        AND kept.preferred_name NOT IN (FROM incidental_imports(new_id))
        AND kept.preferred_name NOT IN (SELECT public_name FROM dead_public_names(new_id))
    GROUP BY old_names.target
),

added_names AS (
    SELECT split_part(public_name, '.', -1) AS name, kind, min(public_name) AS public_name
    FROM new_names
    ANTI JOIN old_names USING (public_name)
    WHERE kind IN ('class', 'callable')
    GROUP BY name, kind
    HAVING count(*) = 1
),

internal_imports AS (
    SELECT module || '.' || name AS public_name, is_own_use
    FROM cross_refs
    WHERE snapshot_id = old_id
        AND (
            is_own_use OR exported_by NOT IN ('all', 'alias')
            AND NOT (exported_by IN ('package', 'star') AND starts_with(target, module || '.'))
        )
),

contents AS (
    SELECT removals.public_name, list(old_names.public_name) AS contained_names
    FROM removals
    JOIN (
        SELECT public_name, unnest(name_prefixes(parent_name(public_name))) AS container
        FROM old_names WHERE via_class IS NULL
    ) AS old_names ON old_names.container = removals.public_name
    WHERE removals.old_kind = 'module'
    GROUP BY removals.public_name
)

SELECT
    removals.public_name,
    CASE
        WHEN internal_imports.public_name IS NOT NULL
            AND (internal_imports.is_own_use OR removals.public_name <> removals.preferred_name)
            THEN 'info'
        ELSE 'breaking'
    END AS severity,
    CASE WHEN removals.via_class IS NULL THEN other_names.public_name END AS new,
    'any_use' AS affects,
    CASE
        WHEN severity = 'info' THEN 'was only imported here'
        WHEN removals.dead_reason IS NOT NULL THEN removals.dead_reason
        WHEN removals.via_class IS NULL AND new IS NULL AND added_names.public_name IS NOT NULL
            THEN 'perhaps now ' || added_names.public_name
        WHEN removals.old_kind IN ('module', 'class', 'variable') THEN 'a ' || removals.old_kind
    END AS note,
    contents.contained_names, removals.doubt
FROM removals
LEFT JOIN other_names ON other_names.target = removals.old_target
LEFT JOIN added_names
    ON added_names.name = split_part(removals.public_name, '.', -1)
    AND added_names.kind = removals.old_kind
LEFT JOIN internal_imports ON internal_imports.public_name = removals.public_name
LEFT JOIN contents ON contents.public_name = removals.public_name

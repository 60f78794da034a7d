-- A public name no longer resolves, or now fails whenever it is used. If the object still exists,
-- `new` is another name for it. A removed module is one row, whose `names` include its contents.
-- Removing an import that a module made for its own use is only info, because the name was public
-- by accident.
-- rule: name_removed
WITH lost_params AS (
    SELECT pair, unnest(names) || '.' || param AS public_name, 'variable' AS old_kind
    FROM diff_params
    JOIN diff_subjects USING (pair, subject)
    WHERE now IS NULL
),

removals AS MATERIALIZED (
    SELECT diff_removals.*, old_key, new_key
    FROM diff_removals
    JOIN compared_pairs USING (pair)
    -- An attribute that was removed with the constructor parameter of the same name is reported
    -- only as a removed parameter.
    ANTI JOIN lost_params USING (pair, public_name, old_kind)
    WHERE pair > 0
),

at_module_level AS MATERIALIZED (
    SELECT snapshot_key, public_name, preferred_name, kind, target
    FROM compared_names
    WHERE via_class IS NULL
),

other_names AS (
    SELECT pair, old_target, min(kept.preferred_name) AS other_name
    FROM removals
    JOIN at_module_level AS was ON was.snapshot_key = old_key AND was.target = old_target
    JOIN compared_names AS kept
        ON kept.snapshot_key = new_key AND kept.public_name = was.public_name
    ANTI JOIN (
        FROM incidental_imports UNION ALL SELECT snapshot_key, public_name FROM dead_public_names
    ) AS unusable ON unusable.snapshot_key = new_key AND unusable.public_name = kept.preferred_name
    GROUP BY pair, old_target
),

added_names AS (
    SELECT
        pair, split_part(now.public_name, '.', -1) AS name, now.kind,
        min(now.public_name) AS added_name
    FROM compared_pairs
    JOIN at_module_level AS now ON now.snapshot_key = new_key
    ANTI JOIN compared_names AS was
        ON was.snapshot_key = old_key AND was.public_name = now.public_name
    WHERE pair > 0 AND now.public_name = now.preferred_name AND now.kind IN ('class', 'callable')
    GROUP BY pair, name, now.kind
    HAVING count(*) = 1
),

internal_imports AS (
    SELECT snapshot_key AS old_key, public_name, is_own_use, true AS is_import
    FROM compared_cross_refs
    WHERE is_own_use OR exported_by NOT IN ('all', 'alias')
        AND NOT (exported_by IN ('package', 'star') AND starts_with(target, module || '.'))
),

contents AS (
    SELECT pair, prefix AS public_name, list(was.public_name) AS contained_names
    FROM with_prefixes('at_module_level') AS was
    JOIN removals ON old_key = snapshot_key AND removals.public_name = prefix
    WHERE old_kind = 'module' AND was.public_name <> prefix
    GROUP BY pair, prefix
)

SELECT
    removals.pair, public_name,
    CASE
        WHEN is_import AND (is_own_use OR public_name <> preferred_name) THEN 'info'
        ELSE 'breaking'
    END AS severity,
    CASE WHEN via_class IS NULL THEN other_name END AS new,
    'any_use' AS affects,
    CASE
        WHEN severity = 'info' THEN 'was only imported here'
        WHEN dead_reason IS NOT NULL THEN dead_reason
        WHEN via_class IS NULL AND new IS NULL AND added_name IS NOT NULL
            THEN 'perhaps now ' || added_name
        WHEN old_kind IN ('module', 'class', 'variable') THEN 'a ' || old_kind
    END AS note,
    contained_names, doubt
FROM removals
LEFT JOIN other_names USING (pair, old_target)
LEFT JOIN internal_imports USING (old_key, public_name)
LEFT JOIN contents USING (pair, public_name)
LEFT JOIN added_names
    ON added_names.pair = removals.pair AND added_names.name = split_part(public_name, '.', -1)
    AND added_names.kind = old_kind

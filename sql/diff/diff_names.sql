-- Each public name of the old snapshot, with the definition that it resolves to in the new one. A
-- name that is no longer public but can still be imported, for example after a move, is followed to
-- its target. A name that only raises an error counts as absent.
-- grain: public name of the old snapshot. new_name is NULL if it no longer resolves.
CREATE OR REPLACE MACRO diff_names(old_id, new_id) AS TABLE
WITH old_names AS (
    SELECT public_name, preferred_name, kind, target, via_module, via_class, full_name
    FROM names
    ANTI JOIN dead_public_names(old_id) USING (public_name)
    WHERE snapshot_id = old_id
),

new_names AS (
    SELECT public_name, kind, target, full_name
    FROM names
    ANTI JOIN dead_public_names(new_id) USING (public_name)
    WHERE snapshot_id = new_id
),

missing AS (
    SELECT public_name FROM old_names ANTI JOIN new_names USING (public_name)
),

imports AS (
    SELECT module || '.' || name AS public_name, target
    FROM cross_refs
    WHERE snapshot_id = new_id AND module || '.' || name NOT IN (
        SELECT name FROM diagnostics WHERE snapshot_id = new_id AND code = 'undefined_export'
        UNION ALL
        SELECT public_name FROM dead_public_names(new_id)
    ) AND target NOT IN (SELECT full_name FROM dead_names WHERE snapshot_id = new_id)
),

still_imported AS (
    SELECT imports.public_name, coalesce(min(new_names.public_name), imports.target) AS new_name
    FROM imports
    SEMI JOIN missing USING (public_name)
    LEFT JOIN new_names ON new_names.target = imports.target
    GROUP BY imports.public_name, imports.target
),

rerouted AS (
    SELECT
        missing.public_name,
        min(via.new_name || missing.public_name[length(via.public_name) + 1:]) AS new_name,
        bool_or(missing.public_name = via.public_name) AS is_imported
    FROM (SELECT public_name, unnest(name_prefixes(public_name)) AS prefix FROM missing) AS missing
    JOIN still_imported AS via ON via.public_name = missing.prefix
    GROUP BY missing.public_name
)

SELECT
    old_names.public_name, old_names.preferred_name, old_names.via_module, old_names.via_class,
    coalesce(new_names.public_name, CASE
        WHEN rerouted.is_imported THEN rerouted.new_name
    END) AS new_name,
    old_names.kind AS old_kind, new_names.kind AS new_kind,
    old_names.target AS old_target, new_names.target AS new_target,
    old_names.full_name AS old_callable, new_names.full_name AS new_callable
FROM old_names
LEFT JOIN rerouted USING (public_name)
LEFT JOIN new_names ON new_names.public_name = coalesce(rerouted.new_name, old_names.public_name)

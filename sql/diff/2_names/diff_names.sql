-- Each changed name, and the container of each that is missing, with the definition that it
-- resolves to in the new snapshot. A name that is no longer public but can still be imported, for
-- example after a move, is followed to its target. A name that only raises counts as absent.
-- grain: pair and public name of its old snapshot. new_name is NULL if it no longer resolves.
WITH live_names AS NOT MATERIALIZED (
    FROM compared_names ANTI JOIN dead_public_names USING (snapshot_key, public_name)
),

containers AS (
    SELECT DISTINCT pair, snapshot_key, parent_name(public_name) AS public_name FROM changed_names
    EXCEPT
    SELECT pair, snapshot_key, public_name FROM changed_names
),

old_names AS MATERIALIZED (
    SELECT
        pair, new_key, public_name, preferred_name, kind, target, via_module, via_class, full_name,
        signature_key
    FROM (
        FROM changed_names
        UNION ALL BY NAME
        FROM live_names JOIN containers USING (snapshot_key, public_name)
    )
    JOIN compared_pairs USING (pair)
),

missing AS MATERIALIZED (
    SELECT pair, new_key, public_name
    FROM old_names AS was
    ANTI JOIN live_names AS now ON now.snapshot_key = new_key AND now.public_name = was.public_name
),

imports AS (
    SELECT snapshot_key AS new_key, public_name, target
    FROM compared_cross_refs
    ANTI JOIN dead_public_names USING (snapshot_key, public_name)
    ANTI JOIN (SELECT snapshot_key, full_name AS target FROM compared_dead_names)
        USING (snapshot_key, target)
    ANTI JOIN (
        SELECT snapshot_key, container || '.' || pattern AS public_name
        FROM compared_uncertain_names WHERE reason = 'undefined_export'
    ) USING (snapshot_key, public_name)
),

still_imported AS (
    SELECT
        pair, imports.public_name AS prefix,
        -- Members are not listed under a class attribute that is an alias of their class.
        coalesce(
            min(now.public_name) FILTER (now.via_class IS NULL), min(now.public_name),
            imports.target
        ) AS new_name
    FROM imports
    JOIN missing USING (new_key, public_name)
    LEFT JOIN live_names AS now ON now.snapshot_key = new_key AND now.target = imports.target
    GROUP BY pair, imports.public_name, imports.target
),

rerouted AS (
    SELECT
        pair, public_name, min(new_name || public_name[length(prefix) + 1:]) AS new_name,
        bool_or(public_name = prefix) AS is_imported
    FROM with_prefixes('missing')
    JOIN still_imported USING (pair, prefix)
    GROUP BY pair, public_name
)

SELECT
    was.pair, was.public_name, was.preferred_name, was.via_module, was.via_class,
    coalesce(now.public_name, CASE WHEN is_imported THEN rerouted.new_name END) AS new_name,
    was.kind AS old_kind, now.kind AS new_kind, was.target AS old_target, now.target AS new_target,
    was.full_name AS old_callable, now.full_name AS new_callable,
    was.signature_key AS old_signature, now.signature_key AS new_signature
FROM old_names AS was
LEFT JOIN rerouted USING (pair, public_name)
LEFT JOIN live_names AS now
    ON now.snapshot_key = new_key AND now.public_name = coalesce(rerouted.new_name, was.public_name)

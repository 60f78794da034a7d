-- Public names that no longer resolve, each with the reason for doubt if that is not proven.
-- The members of a class or module that is gone are left to that class or module.
-- grain: public name of the old snapshot.
CREATE OR REPLACE MACRO diff_removals(old_id, new_id) AS TABLE
WITH pairs AS (
    SELECT
        public_name, preferred_name, via_module, via_class, new_name, old_kind, new_kind,
        old_target, new_target
    FROM diff_names(old_id, new_id)
),

-- Not every route to a module or class has the members listed under it.
new_members AS (
    SELECT unnest([public_name, target]) AS member FROM names WHERE snapshot_id = new_id AND NOT is_inherited
),

new_snapshot AS (
    SELECT
        library, is_complete, source = 'catalog' AS is_catalog,
        EXISTS (FROM diagnostics WHERE snapshot_id = new_id AND severity = 'warning') AS has_skipped
    FROM snapshots
    WHERE snapshot_id = new_id
),

gone AS (
    SELECT
        lost.public_name, lost.preferred_name, lost.via_module, lost.via_class, lost.old_kind,
        lost.old_target, split_part(lost.public_name, '.', -1) AS name,
        CASE WHEN parent_name(lost.public_name) = lost.via_module AND holder.new_kind IS DISTINCT FROM 'module' THEN lost.via_module ELSE coalesce(holder.new_target, parent_name(lost.public_name)) END AS holder
    FROM pairs AS lost
    CROSS JOIN new_snapshot
    LEFT JOIN pairs AS holder ON holder.public_name = parent_name(lost.public_name)
    -- A holder that became something else, or whose target is not told, says nothing of members.
    WHERE lost.new_name IS NULL AND CASE
        -- A catalog has modules only as prefixes of its names.
        WHEN is_catalog AND lost.old_kind = 'module' THEN false
        WHEN is_catalog AND holder.old_kind = 'module' THEN true
        ELSE holder.public_name IS NULL OR holder.new_kind = holder.old_kind
    END
),

new_classes AS (SELECT full_name, mro FROM classes WHERE snapshot_id = new_id),

new_modules AS (SELECT module, is_read, is_open FROM modules WHERE snapshot_id = new_id),

outside_bases AS (
    SELECT holder, base
    FROM (SELECT full_name AS holder, unnest(mro) AS base FROM new_classes)
    WHERE base NOT IN (SELECT full_name FROM new_classes)
),

-- An old __getattr__ did not supply the member, which was defined; a new one may be there to do so.
new_proxies AS (
    SELECT parent_name(public_name) AS proxy
    FROM (SELECT public_name FROM names WHERE snapshot_id = new_id AND ends_with(public_name, '.__getattr__'))
    ANTI JOIN pairs USING (public_name)
),

-- Each source misses other attributes and generated methods, so between two they prove nothing.
told_by_one_source AS (
    SELECT public_name
    FROM gone
    WHERE (SELECT count(DISTINCT source) = 2 FROM snapshots WHERE snapshot_id IN (old_id, new_id))
        AND (
            name[1] = '_'
            OR old_kind = 'variable' AND old_target NOT IN (
                SELECT full_name FROM variables
                WHERE snapshot_id = old_id AND value IS NOT NULL
                    AND coalesce(annotation, '') NOT LIKE '%InitVar%'
            )
            OR public_name IN (SELECT module FROM new_modules)
            OR list_has_any([public_name, old_target, holder || '.' || name], (
                SELECT list(noted.name) FROM diagnostics AS noted
                WHERE snapshot_id = new_id AND code = 'skipped_name'
            ))
        )
),

maybe_made AS (
    SELECT gone.public_name
    FROM gone
    JOIN run_time_names(new_id) AS made USING (holder)
    WHERE gone.name GLOB made.pattern AND (NOT made.is_attribute OR gone.old_target NOT IN (
        SELECT full_name FROM callables WHERE snapshot_id = old_id AND kind = 'method'
    ))
),

-- An enum that has members cannot be subclassed, so no base can supply one.
enum_members AS (
    SELECT full_name
    FROM variables
    WHERE snapshot_id = old_id AND owner IN (
        SELECT full_name FROM classes
        WHERE snapshot_id = old_id AND list_bool_or(list_transform(
            mro[2:], lambda base: regexp_full_match(base, '\w*enum\.\w*(Enum|Flag)')
        ))
    )
),

maybe_inherited AS (
    SELECT gone.public_name, min(outside_bases.base) AS base
    FROM gone
    JOIN outside_bases USING (holder)
    WHERE may_supply(outside_bases.base, gone.name) AND NOT (
        gone.old_target IN (FROM enum_members) AND outside_bases.base <> 'typing.Any'
    )
    GROUP BY gone.public_name
)

SELECT
    gone.public_name, gone.preferred_name, gone.via_module, gone.via_class, gone.old_kind,
    gone.old_target,
    CASE
        WHEN parent_name(gone.public_name) IN (SELECT proxy FROM new_proxies) AND gone.name[1] <> '_'
            THEN 'a new __getattr__ may supply it'
        WHEN NOT new_snapshot.is_catalog AND gone.public_name IN (FROM told_by_one_source)
            THEN 'the other source may not list it'
        WHEN gone.public_name IN (FROM maybe_made) AND gone.old_kind IS DISTINCT FROM 'module'
            THEN gone.holder || ' may get it at run time'
        WHEN gone.via_class IS NOT NULL THEN 'it may be inherited from ' || maybe_inherited.base
        WHEN gone.old_kind = 'module' AND gone.old_target = gone.public_name
            THEN CASE WHEN new_snapshot.is_complete THEN NULL ELSE 'the new snapshot is not a whole package' END
        WHEN new_modules.module IS NULL
            THEN CASE WHEN new_snapshot.is_complete THEN NULL ELSE 'the new snapshot is not a whole package' END
        WHEN new_modules.is_read IS NULL THEN 'a catalog lists only some names'
        WHEN NOT new_modules.is_read THEN gone.holder || ' could not be read'
        WHEN new_modules.is_open THEN gone.holder || ' may supply it at run time'
    END AS doubt,
    -- The doubt comes from a part of the library that the snapshot lacks.
    coalesce(
        is_under(maybe_inherited.base, new_snapshot.library) OR NOT new_modules.is_read
        OR new_modules.is_open AND new_snapshot.has_skipped,
        false
    ) AS is_unread
FROM gone
CROSS JOIN new_snapshot
LEFT JOIN new_modules ON new_modules.module = gone.holder
LEFT JOIN maybe_inherited USING (public_name)
WHERE (gone.via_class IS NULL OR NOT is_object_method(gone.name))
    AND (
        gone.holder = parent_name(gone.public_name)
        OR gone.holder || '.' || gone.name NOT IN (SELECT member FROM new_members)
    )

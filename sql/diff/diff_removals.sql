-- Public names that no longer resolve. `doubt` says why a removal is not proven, and is NULL if it
-- is proven. `dead_reason` is set for a name that remains but always fails. If a whole class or
-- module was removed, its members are not listed separately.
-- grain: public name of the old snapshot.
CREATE OR REPLACE MACRO diff_removals(old_id, new_id) AS TABLE
WITH pairs AS (
    SELECT
        public_name, preferred_name, via_module, via_class, new_name, old_kind, new_kind,
        old_target, new_target
    FROM diff_names(old_id, new_id)
),

-- Members are not listed under every alias of a module or class, so include their targets.
new_members AS (
    SELECT unnest([public_name, target]) AS member
    FROM names WHERE snapshot_id = new_id AND NOT is_inherited
),

new_snapshot AS (
    SELECT
        library, is_complete, source = 'catalog' AS is_catalog,
        EXISTS (FROM diagnostics WHERE snapshot_id = new_id AND severity = 'warning') AS has_skipped
    FROM snapshots
    WHERE snapshot_id = new_id
),

removed AS (
    SELECT
        old_name.public_name, old_name.preferred_name, old_name.via_module, old_name.via_class,
        old_name.old_kind, old_name.old_target, split_part(old_name.public_name, '.', -1) AS name,
        CASE
            WHEN parent_name(old_name.public_name) = old_name.via_module
                AND (container.new_kind IS DISTINCT FROM 'module') THEN old_name.via_module
            ELSE coalesce(container.new_target, parent_name(old_name.public_name))
        END AS container
    FROM pairs AS old_name
    CROSS JOIN new_snapshot
    LEFT JOIN pairs AS container ON container.public_name = parent_name(old_name.public_name)
    -- Skip members whose container changed kind or has an unknown target.
    WHERE old_name.new_name IS NULL AND CASE
        -- A catalog has modules only as prefixes of its names.
        WHEN is_catalog AND old_name.old_kind = 'module' THEN false
        WHEN is_catalog AND container.old_kind = 'module' THEN true
        ELSE container.public_name IS NULL OR container.new_kind = container.old_kind
    END
),

new_classes AS (SELECT full_name, mro FROM classes WHERE snapshot_id = new_id),

new_modules AS (SELECT module, is_read, is_open FROM modules WHERE snapshot_id = new_id),

external_bases AS (
    SELECT container, base
    FROM (SELECT full_name AS container, unnest(mro) AS base FROM new_classes)
    WHERE base NOT IN (SELECT full_name FROM new_classes)
),

-- Only a newly added __getattr__ counts, because it may have been added to provide the member.
new_getattr_owners AS (
    SELECT parent_name(public_name) AS getattr_owner
    FROM (
        SELECT public_name
        FROM names WHERE snapshot_id = new_id AND ends_with(public_name, '.__getattr__')
    )
    ANTI JOIN pairs USING (public_name)
),

-- Each source misses different attributes and generated methods, so their absence proves nothing
-- when the two snapshots come from different sources.
source_dependent AS (
    SELECT public_name
    FROM removed
    WHERE (SELECT count(DISTINCT source) = 2 FROM snapshots WHERE snapshot_id IN (old_id, new_id))
        AND (
            name[1] = '_'
            OR old_kind = 'variable' AND old_target NOT IN (
                SELECT full_name FROM variables
                WHERE snapshot_id = old_id AND value IS NOT NULL
                    AND coalesce(annotation, '') NOT LIKE '%InitVar%'
            )
            OR public_name IN (SELECT module FROM new_modules)
            OR list_has_any([public_name, old_target, container || '.' || name], (
                SELECT list(recorded.name) FROM diagnostics AS recorded
                WHERE snapshot_id = new_id AND code = 'skipped_name'
            ))
        )
),

maybe_dynamic AS (
    SELECT removed.public_name
    FROM (
        SELECT public_name, name, old_target, container FROM removed
        UNION ALL
        SELECT public_name, name, old_target, '*' FROM removed
        WHERE via_class IS NOT NULL OR old_kind = 'variable'
    ) AS removed
    JOIN run_time_names(new_id) AS dynamic USING (container)
    WHERE removed.name GLOB dynamic.pattern
        AND (NOT dynamic.is_attribute OR removed.old_target NOT IN (
            SELECT full_name FROM callables WHERE snapshot_id = old_id AND kind = 'method'
        ))
),

-- An enum that has members cannot be subclassed, so a member cannot come from a base class.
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
    SELECT removed.public_name, min(external_bases.base) AS base
    FROM removed
    JOIN external_bases USING (container)
    WHERE may_have_member(external_bases.base, removed.name) AND NOT (
        removed.old_target IN (FROM enum_members) AND external_bases.base <> 'typing.Any'
    )
    GROUP BY removed.public_name
)

SELECT
    removed.public_name, removed.preferred_name, removed.via_module, removed.via_class,
    removed.old_kind, removed.old_target, dead.reason AS dead_reason,
    CASE
        WHEN dead.reason IS NOT NULL
            THEN CASE
                WHEN (SELECT python_version IS NULL FROM snapshots WHERE snapshot_id = old_id)
                    THEN 'the old snapshot does not show whether it already failed'
            END
        WHEN parent_name(removed.public_name) IN (SELECT getattr_owner FROM new_getattr_owners)
            AND removed.name[1] <> '_'
            THEN 'a new __getattr__ may provide it'
        WHEN NOT new_snapshot.is_catalog AND removed.public_name IN (FROM source_dependent)
            THEN 'the other type of input may not list it'
        WHEN removed.public_name IN (FROM maybe_dynamic)
            AND (removed.old_kind IS DISTINCT FROM 'module')
            THEN removed.container || ' may create it at run time'
        WHEN removed.via_class IS NOT NULL THEN 'it may be inherited from ' || maybe_inherited.base
        WHEN removed.old_kind = 'module' AND removed.old_target = removed.public_name
            OR new_modules.module IS NULL
            THEN CASE
                WHEN NOT new_snapshot.is_complete
                    THEN 'the new snapshot may not cover the whole package'
            END
        WHEN new_modules.is_read IS NULL THEN 'a catalog lists only some names'
        WHEN NOT new_modules.is_read THEN removed.container || ' could not be read'
        WHEN new_modules.is_open THEN removed.container || ' may provide it at run time'
    END AS doubt,
    -- The doubt comes from a part of the library that the snapshot lacks.
    coalesce(
        is_under(maybe_inherited.base, new_snapshot.library) OR NOT new_modules.is_read
        OR new_modules.is_open AND new_snapshot.has_skipped,
        false
    ) AS is_unread
FROM removed
CROSS JOIN new_snapshot
LEFT JOIN new_modules ON new_modules.module = removed.container
LEFT JOIN maybe_inherited USING (public_name)
LEFT JOIN dead_public_names(new_id) AS dead USING (public_name)
WHERE dead.reason IS NOT NULL
    OR (removed.via_class IS NULL OR NOT is_object_method(removed.name))
    AND (
        removed.container = parent_name(removed.public_name)
        OR removed.container || '.' || removed.name NOT IN (SELECT member FROM new_members)
    )

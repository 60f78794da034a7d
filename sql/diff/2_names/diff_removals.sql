-- The removed names that users would miss. `doubt` says why a removal is not proven, and is NULL if
-- it is proven. `dead_reason` is set for a name that remains but always fails.
-- grain: pair and public name of its old snapshot.
WITH removed AS MATERIALIZED (
    SELECT row_number() OVER () AS removal, *
    FROM removed_names JOIN compared_pairs USING (pair, old_key, new_key)
),

-- Members are not listed under every alias of a module or class, so look for their targets too.
listed_elsewhere AS (
    SELECT removal
    FROM removed
    SEMI JOIN (
        SELECT snapshot_key, unnest([public_name, target]) AS member
        FROM compared_names WHERE NOT is_inherited
    ) ON snapshot_key = new_key AND member = container || '.' || name
    WHERE container <> parent_name(public_name)
),

-- Only a newly added hook counts, because it may have been added to provide the member.
new_getattrs AS (
    SELECT removal
    FROM (SELECT *, unnest(['__getattr__', '__getattribute__']) AS hook FROM removed) AS removed
    SEMI JOIN compared_names AS now
        ON now.snapshot_key = new_key
        AND now.public_name = parent_name(removed.public_name) || '.' || hook
    ANTI JOIN (
        FROM compared_names ANTI JOIN dead_public_names USING (snapshot_key, public_name)
    ) AS was
        ON was.snapshot_key = old_key
        AND was.public_name = parent_name(removed.public_name) || '.' || hook
    WHERE name[1] <> '_'
),

-- Each source misses different attributes and generated methods, so their absence proves nothing
-- when the two snapshots come from different sources.
across_sources AS (FROM removed WHERE NOT is_same_source AND newer.source <> 'catalog'),

source_dependent AS (
    SELECT removal FROM across_sources WHERE name[1] = '_'
    UNION ALL
    SELECT removal
    FROM across_sources
    ANTI JOIN compared_variables
        ON snapshot_key = old_key AND full_name = old_target
        AND value IS NOT NULL AND coalesce(annotation, '') NOT LIKE '%InitVar%'
    WHERE old_kind = 'variable'
    UNION ALL
    SELECT removal
    FROM across_sources
    SEMI JOIN compared_modules ON snapshot_key = new_key AND module = public_name
    UNION ALL
    SELECT removal
    FROM (
        SELECT
            removal, new_key,
            unnest([public_name, old_target, container || '.' || name]) AS spelling
        FROM across_sources
    )
    SEMI JOIN compared_uncertain_names
        ON snapshot_key = new_key AND container || '.' || pattern = spelling
        AND reason = 'skipped_name'
),

maybe_dynamic AS (
    SELECT removal
    FROM (
        SELECT removal, old_key, new_key, name, old_target, container FROM removed
        UNION ALL
        SELECT removal, old_key, new_key, name, old_target, '*' FROM removed
        WHERE via_class IS NOT NULL OR old_kind = 'variable'
    ) AS candidate
    JOIN run_time_names AS dynamic
        ON dynamic.snapshot_key = new_key AND dynamic.container = candidate.container
    LEFT JOIN compared_callables AS method
        ON method.snapshot_key = old_key AND method.full_name = old_target AND kind = 'method'
    WHERE name GLOB pattern AND NOT (is_attribute AND method.full_name IS NOT NULL)
),

maybe_never_bound AS (
    SELECT removal
    FROM removed
    SEMI JOIN compared_uncertain_names AS doubted
        ON snapshot_key = old_key AND doubted.container || '.' || pattern = old_target
        AND reason = 'run_time_doubt'
),

external_bases AS (
    FROM (
        SELECT snapshot_key AS new_key, full_name AS container, unnest(mro) AS base
        FROM compared_classes
    )
    ANTI JOIN compared_classes ON snapshot_key = new_key AND full_name = base
),

-- An enum that has members cannot be subclassed, so a member cannot come from a base class.
enum_members AS (
    SELECT member.snapshot_key AS old_key, member.full_name AS old_target, true AS is_enum_member
    FROM compared_variables AS member
    SEMI JOIN (
        FROM compared_classes
        WHERE regexp_matches(array_to_string(mro[2:], ' '), '(^| )\w*enum\.\w*(Enum|Flag)( |$)')
    ) AS enum ON enum.snapshot_key = member.snapshot_key AND enum.full_name = owner
),

maybe_inherited AS (
    SELECT removal, min(base) AS base
    FROM removed
    JOIN external_bases USING (new_key, container)
    LEFT JOIN enum_members USING (old_key, old_target)
    WHERE may_have_member(base, name) AND (is_enum_member IS NULL OR base = 'typing.Any')
    GROUP BY removal
),

-- A stub may stop exporting a deprecated name while the package still provides it.
only_unexported AS (
    SELECT removal
    FROM removed
    SEMI JOIN compared_modules
        ON snapshot_key = new_key AND module = container AND file LIKE '%.pyi'
    SEMI JOIN compared_names AS now ON now.snapshot_key = new_key AND now.target = old_target
    WHERE is_under(old_target, container)
),

-- A wheel has only its platform's modules, and so only the names that come from those.
platform_dependent AS (
    SELECT removal
    FROM removed
    JOIN compared_names AS was
        ON was.snapshot_key = old_key AND was.public_name = removed.public_name
    ANTI JOIN compared_modules AS now ON now.snapshot_key = new_key AND now.module = was.module
    WHERE older.platform <> newer.platform AND newer.platform <> 'any'
)

SELECT
    pair, removed.public_name, preferred_name, via_module, via_class, old_kind, old_target,
    dead.reason AS dead_reason,
    CASE
        WHEN dead.reason IS NOT NULL
            THEN CASE
                WHEN NOT older.has_details
                    THEN 'the old snapshot does not show whether it already failed'
            END
        WHEN removal IN (FROM maybe_never_bound) THEN 'it may not have existed at run time'
        WHEN removal IN (FROM new_getattrs)
            THEN 'a new __getattr__ or __getattribute__ may provide it'
        WHEN removal IN (FROM source_dependent) THEN 'the other type of input may not list it'
        WHEN removal IN (FROM only_unexported) THEN 'only a stub stopped exporting it'
        WHEN removal IN (FROM platform_dependent) THEN 'the two wheels are for different platforms'
        WHEN removal IN (FROM maybe_dynamic) AND (old_kind IS DISTINCT FROM 'module')
            THEN container || ' may create it at run time'
        WHEN via_class IS NOT NULL THEN 'it may be inherited from ' || base
        WHEN old_kind = 'module' AND old_target = removed.public_name OR holder.module IS NULL
            THEN CASE
                WHEN NOT newer.is_complete THEN 'the new snapshot may not cover the whole package'
            END
        WHEN holder.is_read IS NULL THEN 'a catalog lists only some names'
        WHEN NOT holder.is_read THEN container || ' could not be read'
        WHEN holder.is_open THEN container || ' may provide it at run time'
    END AS doubt,
    -- The doubt comes from a part of the library that the snapshot lacks.
    coalesce(
        is_under(base, newer.library) OR NOT holder.is_read
        OR holder.is_open AND newer.has_skipped,
        false
    ) AS is_unread
FROM removed
LEFT JOIN compared_modules AS holder ON holder.snapshot_key = new_key AND holder.module = container
LEFT JOIN maybe_inherited USING (removal)
LEFT JOIN dead_public_names AS dead
    ON dead.snapshot_key = new_key AND dead.public_name = removed.public_name
WHERE dead.reason IS NOT NULL
    OR (via_class IS NULL OR NOT is_object_method(name)) AND removal NOT IN (FROM listed_elsewhere)

-- When a callable or class was added and removed. Given a class, module or package, it lists
-- everything inside. added_in and removed_in are loaded releases, and are NULL unless another
-- loaded release proves the change. `added` and `removed` say how exactly the release is known,
-- and `added_at` and `removed_at` are the likeliest dates.
-- grain: public name and run of consecutive releases that have it.
CREATE OR REPLACE MACRO callable_history(for_name) AS TABLE
WITH versions AS (
    SELECT snapshot_id, project, version, version_key, is_complete, priority
    FROM history_snapshots(for_name)
),

related_names AS (
    SELECT snapshot_id, project, public_name, kind, target, via_module, via_class
    FROM names
    JOIN versions USING (snapshot_id)
    WHERE is_under(public_name, for_name) OR is_under(for_name, public_name)
),

subjects AS (
    SELECT
        project, public_name, min(via_module) AS via_module,
        -- The module-level name: the callable itself, or the outermost class that contains it.
        min(
            via_module || '.' || split_part(public_name[length(via_module) + 2:], '.', 1)
        ) AS outermost
    FROM related_names
    WHERE is_under(public_name, for_name) AND kind IN ('callable', 'class')
    GROUP BY project, public_name
),

imports AS (
    SELECT snapshot_id, module || '.' || name AS outermost
    FROM cross_refs
    SEMI JOIN versions USING (snapshot_id)
    WHERE module IN (SELECT via_module FROM subjects)
),

bases AS (
    SELECT snapshot_id, full_name, mro FROM classes SEMI JOIN versions USING (snapshot_id)
),

external_bases AS (
    SELECT snapshot_id, container, list(base) AS outside
    FROM (SELECT snapshot_id, full_name AS container, unnest(mro) AS base FROM bases)
    ANTI JOIN (SELECT snapshot_id, full_name AS base FROM bases) USING (snapshot_id, base)
    GROUP BY snapshot_id, container
),

patterns AS (
    SELECT snapshot_id, container, pattern, reason = 'run_time_attribute' AS is_attribute
    FROM uncertain_names
    SEMI JOIN versions USING (snapshot_id)
    WHERE reason IN ('run_time_name', 'run_time_attribute')
),

containers AS (
    SELECT
        snapshot_id, public_name,
        unnest(CASE WHEN mro IS NULL THEN [target] ELSE list_append(mro, '*') END) AS container
    FROM related_names
    LEFT JOIN (SELECT snapshot_id, full_name AS target, mro FROM bases) USING (snapshot_id, target)
    WHERE kind IN ('class', 'module')
),

methods AS (
    SELECT public_name
    FROM related_names
    JOIN callables
        ON callables.snapshot_id = related_names.snapshot_id
        AND callables.full_name = related_names.target
    WHERE callables.kind = 'method'
),

-- If a class may be created at run time, it is also unknown whether its members exist.
maybe_dynamic AS (
    SELECT DISTINCT snapshot_id, subjects.public_name
    FROM patterns
    JOIN containers USING (snapshot_id, container)
    JOIN (
        SELECT public_name, unnest([public_name, outermost]) AS step FROM subjects
    ) AS subjects ON parent_name(step) = containers.public_name
    ANTI JOIN (SELECT snapshot_id, public_name AS step FROM related_names) USING (snapshot_id, step)
    WHERE split_part(step, '.', -1) GLOB pattern
        AND NOT (is_attribute AND step IN (FROM methods))
),

presence AS (
    SELECT
        subjects.public_name, versions.version, versions.version_key, versions.priority,
        CASE
            WHEN seen.public_name IS NOT NULL THEN true
            WHEN maybe_dynamic.public_name IS NOT NULL THEN NULL
            WHEN container.kind = 'class' THEN CASE WHEN list_bool_or(list_transform(
                    outside, lambda base: may_have_member(
                        base, split_part(subjects.public_name, '.', -1)
                    )
                )) THEN NULL ELSE false END
            WHEN imports.outermost IS NOT NULL THEN NULL
            WHEN modules.is_read AND NOT modules.is_open THEN false
            WHEN modules.module IS NULL AND versions.is_complete THEN false
        END AS is_present
    FROM subjects
    JOIN versions USING (project)
    LEFT JOIN related_names AS seen
        ON seen.snapshot_id = versions.snapshot_id AND seen.public_name = subjects.public_name
    LEFT JOIN related_names AS container
        ON container.snapshot_id = versions.snapshot_id
        AND container.public_name = parent_name(subjects.public_name)
    LEFT JOIN external_bases
        ON external_bases.snapshot_id = versions.snapshot_id
        AND external_bases.container = container.target
    LEFT JOIN maybe_dynamic
        ON maybe_dynamic.snapshot_id = versions.snapshot_id
        AND maybe_dynamic.public_name = subjects.public_name
    LEFT JOIN imports
        ON imports.snapshot_id = versions.snapshot_id AND imports.outermost = subjects.outermost
    LEFT JOIN modules
        ON modules.snapshot_id = versions.snapshot_id AND modules.module = subjects.via_module
),

observations AS (
    SELECT
        public_name, NULL AS param, arg_min(version, priority) AS version, version_key,
        nullif(bool_or(is_present), false) AS state
    FROM presence
    WHERE is_present IS NOT NULL
    GROUP BY public_name, version_key
),

no_notes AS (
    SELECT '' AS public_name, '' AS param, '' AS event, []::VARCHAR[] AS noted LIMIT 0
)

SELECT
    public_name, first_seen, last_seen, began_in AS added_in, ended_in AS removed_in,
    began.description AS added, ended.description AS removed, first_seen_at, last_seen_at,
    began.changed_at AS added_at, ended.changed_at AS removed_at
FROM dated_spans('observations', 'no_notes', 'removed', for_name)
ORDER BY public_name, run

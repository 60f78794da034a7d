-- When a callable or class came and went; or each of those in a class, module or package.
-- added_in and removed_in are loaded releases, and are NULL unless another release proves the change.
-- grain: public name and unbroken run of releases that have it.
CREATE OR REPLACE MACRO callable_history(for_name) AS TABLE
WITH releases AS (
    SELECT snapshot_id, library, version, version_key, is_complete, trust
    FROM history_snapshots(for_name)
),

nearby AS (
    SELECT snapshot_id, library, public_name, kind, target, via_module, via_class
    FROM names
    SEMI JOIN releases USING (snapshot_id)
    WHERE is_under(public_name, for_name) OR is_under(for_name, public_name)
),

subjects AS (
    SELECT
        library, public_name, min(via_module) AS via_module,
        -- The name at module level that holds it, or is it.
        min(via_module || '.' || split_part(public_name[length(via_module) + 2:], '.', 1)) AS outermost
    FROM nearby
    WHERE is_under(public_name, for_name) AND kind IN ('callable', 'class')
    GROUP BY library, public_name
),

imports AS (
    SELECT snapshot_id, module || '.' || name AS outermost
    FROM cross_refs
    SEMI JOIN releases USING (snapshot_id)
    WHERE module IN (SELECT via_module FROM subjects)
),

bases AS (
    SELECT snapshot_id, full_name, mro FROM classes SEMI JOIN releases USING (snapshot_id)
),

outside_bases AS (
    SELECT snapshot_id, holder, list(base) AS outside
    FROM (SELECT snapshot_id, full_name AS holder, unnest(mro) AS base FROM bases)
    ANTI JOIN (SELECT snapshot_id, full_name AS base FROM bases) USING (snapshot_id, base)
    GROUP BY snapshot_id, holder
),

-- As run_time_names gives them, for all releases at once.
patterns AS (
    SELECT
        snapshot_id, parent_name(name) AS holder, split_part(name, '.', -1) AS pattern,
        code = 'run_time_attribute' AS is_attribute
    FROM diagnostics
    SEMI JOIN releases USING (snapshot_id)
    WHERE code IN ('run_time_name', 'run_time_attribute')
),

holders AS (
    SELECT snapshot_id, public_name, unnest(coalesce(mro, [target])) AS holder
    FROM nearby
    LEFT JOIN (SELECT snapshot_id, full_name AS target, mro FROM bases) USING (snapshot_id, target)
    WHERE kind IN ('class', 'module')
),

methods AS (
    SELECT public_name
    FROM nearby
    JOIN callables ON callables.snapshot_id = nearby.snapshot_id AND callables.full_name = nearby.target
    WHERE callables.kind = 'method'
),

-- The members of a class that may be made at run time are as unknown as the class.
maybe_made AS (
    SELECT DISTINCT snapshot_id, subjects.public_name
    FROM patterns
    JOIN holders USING (snapshot_id, holder)
    JOIN (
        SELECT public_name, unnest([public_name, outermost]) AS step FROM subjects
    ) AS subjects ON parent_name(step) = holders.public_name
    ANTI JOIN (SELECT snapshot_id, public_name AS step FROM nearby) USING (snapshot_id, step)
    WHERE split_part(step, '.', -1) GLOB pattern
        AND NOT (is_attribute AND step IN (FROM methods))
),

sightings AS (
    SELECT
        subjects.public_name, releases.version, releases.version_key, releases.trust,
        CASE
            WHEN seen.public_name IS NOT NULL THEN true
            WHEN maybe_made.public_name IS NOT NULL THEN NULL
            WHEN holder.kind = 'class' THEN CASE WHEN list_bool_or(list_transform(
                    outside, lambda base: may_supply(base, split_part(subjects.public_name, '.', -1))
                )) THEN NULL ELSE false END
            WHEN imports.outermost IS NOT NULL THEN NULL
            WHEN modules.is_read AND NOT modules.is_open THEN false
            WHEN modules.module IS NULL AND releases.is_complete THEN false
        END AS is_present
    FROM subjects
    JOIN releases USING (library)
    LEFT JOIN nearby AS seen
        ON seen.snapshot_id = releases.snapshot_id AND seen.public_name = subjects.public_name
    LEFT JOIN nearby AS holder
        ON holder.snapshot_id = releases.snapshot_id
        AND holder.public_name = parent_name(subjects.public_name)
    LEFT JOIN outside_bases
        ON outside_bases.snapshot_id = releases.snapshot_id AND outside_bases.holder = holder.target
    LEFT JOIN maybe_made
        ON maybe_made.snapshot_id = releases.snapshot_id
        AND maybe_made.public_name = subjects.public_name
    LEFT JOIN imports
        ON imports.snapshot_id = releases.snapshot_id AND imports.outermost = subjects.outermost
    LEFT JOIN modules
        ON modules.snapshot_id = releases.snapshot_id AND modules.module = subjects.via_module
),

observations AS (
    SELECT
        public_name, NULL AS param, arg_min(version, trust) AS version, version_key,
        nullif(bool_or(is_present), false) AS state
    FROM sightings
    WHERE is_present IS NOT NULL
    GROUP BY public_name, version_key
)

SELECT public_name, first_seen, last_seen, began_in AS added_in, ended_in AS removed_in
FROM history_spans('observations')
ORDER BY public_name, run

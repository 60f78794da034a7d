-- Each proven removal of a name or parameter, and how long it was deprecated before.
-- `was_deprecated` is that of `changes`, but NULL if no notice was seen and a minor release in
-- between is not loaded. `days` runs between the dates that `changes` gives the notice and the
-- removal. It `is_lower_bound` if the notice is older than the loaded releases, and not dated.
-- grain: removed definition. With `api_only`, only those that the library's entry points exported.
CREATE OR REPLACE MACRO deprecation_lifetimes(for_library := NULL, api_only := true) AS TABLE
WITH removals AS (
    SELECT
        pairs.*, coalesce(changes.changed_at, pairs.changed_at) AS removed_at, position, name,
        param, was_deprecated AS had_notice,
        -- A notice on an enclosing class covers its members, but not the other way round.
        list_filter(names, lambda alias: NOT list_contains(names, parent_name(alias))) AS outermost
    FROM chosen_pairs(for_library) AS pairs
    JOIN changes USING (old_id, new_id)
    WHERE severity = 'breaking' AND change IN ('name_removed', 'param_removed', 'param_renamed')
        AND NOT (api_only::BOOLEAN AND EXISTS (
            FROM names AS old_names
            WHERE snapshot_id = old_id AND public_name = changes.name AND NOT is_exported
        ))
),

subjects AS (
    SELECT
        library, project, version_key, old_id, position, param,
        unnest(outermost || name_prefixes(name)) AS public_name
    FROM removals
    WHERE had_notice
),

notices AS (
    SELECT
        subjects.old_id, subjects.position,
        arg_min_null(releases, releases.version_key) AS first_release,
        arg_max(since, releases.version_key) AS since
    FROM subjects
    JOIN deprecations
        ON deprecations.public_name = subjects.public_name
        AND (deprecations.param IS NULL OR deprecations.param = subjects.param)
    JOIN snapshot_identity AS releases
        ON releases.snapshot_id = deprecations.snapshot_id
        AND releases.library = subjects.library AND releases.project = subjects.project
        AND releases.version_key < subjects.version_key
    GROUP BY subjects.old_id, subjects.position
    HAVING bool_or(releases.snapshot_id = subjects.old_id)
),

-- The release that the notice names, or else the estimate for the first loaded one that has it.
dated_notices AS (
    SELECT
        notices.*, min(named.released_at) AS named_at,
        coalesce(named_at, min(changed_at), first_release.released_at) AS noticed_at
    FROM notices
    LEFT JOIN releases AS named
        ON named.library = first_release.library AND named.project = first_release.project
        AND release_numbers(named.version) = release_numbers(since)
        AND named.version_key <= first_release.version_key
    LEFT JOIN release_pairs ON new_id = first_release.snapshot_id
    GROUP BY notices.old_id, position, first_release, since
)

SELECT
    removals.library, name, param,
    CASE
        WHEN had_notice OR release_numbers(new_version)[2]
            <= CASE WHEN step = 'major' THEN 0 ELSE release_numbers(old_version)[2] + 1 END
            THEN had_notice
    END AS was_deprecated,
    since, first_release.version AS first_notice, old_version AS last_seen,
    new_version AS removed_by,
    date_diff('day', noticed_at, removed_at) AS days,
    CASE
        WHEN first_release IS NOT NULL THEN named_at IS NULL AND coalesce(
            CASE
                WHEN since IS NOT NULL
                    THEN release_numbers(since)[:2] < release_numbers(first_release.version)[:2]
            END,
            first_release.snapshot_id NOT IN (SELECT new_id FROM release_pairs)
        )
    END AS is_lower_bound,
    removals.distribution, noticed_at, removed_at
FROM removals
LEFT JOIN dated_notices USING (old_id, position)
ORDER BY removals.library, removals.version_key, name, param

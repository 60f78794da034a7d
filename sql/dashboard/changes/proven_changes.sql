-- The breaking and silent changes between consecutive loaded releases, newest first.
-- grain: change to one definition. `version` is a release that has the name, and `dates` is known
-- if both releases have a date.
CREATE OR REPLACE MACRO proven_changes(for_library := NULL) AS TABLE
SELECT
    pairs.library, pairs.distribution, pairs.old_version, pairs.new_version, changes.changed_in,
    changes.changed_at, changes.is_exact,
    CASE
        WHEN severity = 'breaking' THEN severity
        WHEN change = 'default_changed' THEN 'changed default'
        ELSE 'other silent'
    END AS kind,
    name, names, param, change, old, new,
    CASE WHEN change = 'name_removed' THEN pairs.old_version ELSE pairs.new_version END AS version,
    CASE WHEN pairs.released_at - old_released_at IS NULL THEN 'unknown' ELSE 'known' END AS dates
FROM chosen_pairs(for_library) AS pairs
JOIN changes USING (old_id, new_id)
WHERE severity <> 'info'
ORDER BY
    coalesce(changes.changed_at, pairs.changed_at) DESC NULLS LAST, pairs.library, project,
    version_key DESC, position

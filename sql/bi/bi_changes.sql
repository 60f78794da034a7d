-- The changes between consecutive loaded releases, for BI tools that cannot read the list columns
-- of `changes`.
-- release: distribution
-- grain: change to one definition.
-- column library: Top-level import name of the library.
-- column distribution: Name on the package index. NULL if unknown.
-- column old_version: The loaded release before new_version.
-- column new_version: The first loaded release that has the change.
-- column released_at: When new_version was released, in UTC. NULL if unknown.
-- column step: The first number of the version that differs: major, minor or patch.
-- column name: The preferred public name of what changed.
-- column param: The parameter that changed. NULL if the whole object did.
-- column change: Kind of change, such as default_changed or name_removed.
-- column severity: breaking (raises an error), silent (does not), or info.
-- column old: The value, name or type before the change.
-- column new: The value, name or type after the change.
-- column is_proven: False if the change is only likely. Its severity is then info.
-- column note: Further details, or the reason for doubt.
-- column changed_in: The release that made the change, or the best estimate.
-- column changed_at: The date for charts over time: when changed_in was released or, if that is
-- unknown, new_version.
-- column is_exact: Whether changed_in is certain.
-- column names: Every affected public name, each in square brackets, for a "contains" filter.
SELECT
    library, distribution, old_version, new_version, released_at, step, name, param, change,
    severity, old, new, is_proven, note, changed_in,
    coalesce(changed_at, released_at) AS changed_at, is_exact, bracketed(names) AS names
FROM changes
JOIN (SELECT old_id, new_id, step FROM release_pairs) USING (old_id, new_id)

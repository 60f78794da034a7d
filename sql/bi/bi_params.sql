-- Public parameters as the statistics count them, for BI tools. Filter on `standing` or `version`,
-- or each release is counted.
-- grain: release, callable and parameter name, without *args and **kwargs.
-- column library: Top-level import name.
-- column version: Release. NULL if not told.
-- column source: Kind of input that the release was read from.
-- column standing: current for the one release that statistics take for the library, else other.
-- column module: Module that defines the callable.
-- column public_name: The callable, under one of its public names.
-- column param: Name of the parameter.
-- column kind: positional_only, positional_or_keyword or keyword_only. NULL if not told.
-- column annotation: Type as modern Python. NULL if absent or not told.
-- column default_kind: no default, None, value, or value unknown.
-- column default_label: The default as canonical Python; else no default, or value unknown.
-- column number: The default, if it is an int or a float.
-- column effective: What applies when the argument is left out. NULL if unknown.
SELECT
    library, version, source,
    CASE
        WHEN snapshot_id IN (SELECT snapshot_id FROM current_snapshots) THEN 'current' ELSE 'other'
    END AS standing,
    module, public_name, param, kind, annotation,
    state AS default_kind,
    coalesce(value, state) AS default_label,
    number, effective
FROM chosen_params(NULL, 'all', NULL, NULL, NULL, 'values')
JOIN snapshots USING (snapshot_id)

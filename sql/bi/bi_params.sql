-- Public parameters as the statistics count them, for BI tools. Filter on `standing` or `version`;
-- otherwise a parameter is counted once for every loaded release.
-- release: distribution
-- grain: release, callable and parameter name, without *args and **kwargs.
-- column library: Top-level import name of the library.
-- column version: Version of the release. NULL if unknown.
-- column source: Type of input that has the signature: source, griffe, mypy or catalog.
-- column standing: 'current' for the rows that statistics count, which are the exported ones of the
-- release that stands for the library. 'other' for the rest.
-- column distribution: Name on the package index. NULL if unknown.
-- column module: Module that defines the callable.
-- column public_name: One of the callable's public names.
-- column param: Name of the parameter.
-- column kind: Kind of parameter: positional_only, positional_or_keyword or keyword_only. NULL if
-- unknown.
-- column annotation: Type annotation in modern Python syntax. NULL if there is none or it is
-- unknown.
-- column default_kind: Category of the default: 'no default', 'None', 'value' or 'value unknown'.
-- column default_label: The default as canonical Python, or else 'no default' or 'value unknown'.
-- Equal numbers have one spelling, so 1.0 is 1.
-- column number: The default as a number, if it is an int or a float. Otherwise NULL.
-- column effective: The value that applies when the argument is omitted. NULL if unknown.
-- column is_exported: Whether users reach the callable from the library's entry points. False for
-- what only implements them. NULL if an earlier sigmart read the input.
-- column resolved_annotation: The annotation, with the library's type aliases resolved.
-- column released_at: When the version was released, in UTC. NULL if unknown.
-- column choices: The accepted values as canonical Python, separated by commas. NULL if unknown.
-- column description: The parameter's docstring text. NULL if there is none or it is unknown.
-- column deprecated: The deprecation message of the parameter or its callable. NULL if none is
-- known.
-- column names: All of the callable's public names, each in square brackets, for a "contains"
-- filter.
-- column declared_by: signature; or, for a keyword behind **kwargs: body, typed_dict or docstring.
-- column effective_when: The condition under which `effective` applies. NULL if it always does.
SELECT
    library, version, origin_source AS source,
    CASE
        WHEN snapshot_id IN (SELECT counted_id FROM chosen_snapshots())
            AND is_exported IS NOT false THEN 'current'
        ELSE 'other'
    END AS standing,
    module, public_name, param, kind, annotation,
    state AS default_kind,
    coalesce(value, state) AS default_label,
    number, effective, distribution, is_exported, resolved_annotation, released_at,
    array_to_string(choices, ', ') AS choices, description, deprecated,
    coalesce(names, bracketed([public_name])) AS names, declared_by, effective_when
FROM chosen_params(NULL, 'all', NULL, NULL, NULL, 'values', api_only := false)
JOIN counted_releases USING (snapshot_id)
JOIN (SELECT snapshot_id AS origin_id, released_at FROM snapshot_identity) USING (origin_id)
LEFT JOIN all_names USING (origin_id, public_name)

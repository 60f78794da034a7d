-- Public callables as the statistics count them, for BI tools. Filter on `standing` or `version`;
-- otherwise a callable is counted once for every loaded release.
-- release: distribution
-- grain: release and callable.
-- column library: Top-level import name of the library.
-- column version: Version of the release. NULL if unknown.
-- column source: Type of input that has the signature: source, griffe, mypy or catalog.
-- column standing: 'current' for the rows that statistics count, which are the exported ones of the
-- release that stands for the library. 'other' for the rest.
-- column distribution: Name on the package index. NULL if unknown.
-- column module: Module that defines the callable.
-- column public_name: One of the callable's public names.
-- column kind: Kind of callable: function, method, classmethod, staticmethod or class. NULL if
-- unknown.
-- column params: Number of parameters in the longest signature. *args and **kwargs count as one
-- each.
-- column is_exported: Whether users reach the callable from the library's entry points. False for
-- what only implements them. NULL if an earlier sigmart read the input.
-- column names: All of its public names, each in square brackets, for a "contains" filter.
WITH lengths AS (
    SELECT
        snapshot_id, public_name, min(module) AS module, min(callable_kind) AS kind,
        coalesce(max(position) FILTER (declared_by = 'signature') + 1, 0) AS params,
        min(source) AS origin_source,
        bool_or(is_exported) AS is_exported, min(origin_id) AS origin_id
    FROM chosen_api(NULL, 'all', NULL, NULL, NULL, 'values', api_only := false)
    GROUP BY snapshot_id, public_name
)

SELECT
    library, version, origin_source AS source,
    CASE
        WHEN snapshot_id IN (SELECT counted_id FROM chosen_snapshots())
            AND is_exported IS NOT false THEN 'current'
        ELSE 'other'
    END AS standing,
    module, public_name, kind, params, distribution, is_exported,
    coalesce(names, bracketed([public_name])) AS names
FROM lengths
JOIN counted_releases USING (snapshot_id)
LEFT JOIN all_names USING (origin_id, public_name)

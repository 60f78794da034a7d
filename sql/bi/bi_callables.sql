-- Public callables as the statistics count them, for BI tools. Filter on `standing` or `version`,
-- or each release is counted.
-- grain: release and callable.
-- column library: Top-level import name.
-- column version: Release. NULL if not told.
-- column source: Kind of input that the release was read from.
-- column standing: current for the one release that statistics take for the library, else other.
-- column module: Module that defines the callable.
-- column public_name: The callable, under one of its public names.
-- column kind: function, method, classmethod, staticmethod or class. NULL if not told.
-- column params: Parameters of its longest signature, *args and **kwargs counting as one each.
WITH lengths AS (
    SELECT
        snapshot_id, public_name, min(module) AS module, min(callable_kind) AS kind,
        coalesce(max(position) + 1, 0) AS params
    FROM chosen_api(NULL, 'all', NULL, NULL, NULL, 'values')
    GROUP BY snapshot_id, public_name
)

SELECT
    library, version, source,
    CASE
        WHEN snapshot_id IN (SELECT snapshot_id FROM current_snapshots) THEN 'current' ELSE 'other'
    END AS standing,
    module, public_name, kind, params
FROM lengths
JOIN snapshots USING (snapshot_id)

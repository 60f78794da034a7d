-- The share of parameters that are keyword-only. Catalogs contain no parameter kinds, so they are
-- excluded.
-- grain: library, or module. `share` is a fraction of `params`, the parameters whose kind is known.
-- needs: signatures
CREATE OR REPLACE MACRO keyword_only_share(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, per_module := false,
    for_subclass_of := NULL, api_only := true
) AS TABLE
WITH counts AS (
    SELECT
        snapshot_id,
        CASE WHEN per_module::BOOLEAN THEN module END AS scope,
        count(*) AS params,
        count(*) FILTER (kind = 'positional_only') AS positional_only,
        count(*) FILTER (kind = 'keyword_only') AS keyword_only
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'signatures',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    WHERE kind IS NOT NULL AND declared_by = 'signature'
    GROUP BY snapshot_id, scope
)

SELECT
    library, version, source, scope AS module, params, positional_only, keyword_only,
    keyword_only / params AS share, distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
ORDER BY library, version_key, params DESC, scope

-- The shares of parameters that are required, are optional, and default to None.
-- grain: library, or module. `share_required` and `share_optional` are fractions of `required` +
-- `optional`, which excludes parameters for which this is unknown. `share_none` is a fraction of
-- `params`. It is NULL if no value is known, and a lower bound if `value_unknown` is not 0.
CREATE OR REPLACE MACRO default_shares(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, per_module := false,
    for_subclass_of := NULL, api_only := true, by_effective := false
) AS TABLE
WITH counts AS (
    SELECT
        snapshot_id,
        CASE WHEN per_module::BOOLEAN THEN module END AS scope,
        count(*) AS params,
        count(*) FILTER (state = 'no default') AS required,
        count(*) FILTER (has_default) AS optional,
        count(*) FILTER (state = 'None') AS default_none,
        count(*) FILTER (state = 'value') AS default_other,
        count(*) FILTER (state = 'value unknown') AS value_unknown
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only,
        by_effective := by_effective
    )
    GROUP BY snapshot_id, scope
)

SELECT
    library, version, source, scope AS module,
    params, required, optional, default_none, default_other, value_unknown,
    required / nullif(required + optional, 0) AS share_required,
    optional / nullif(required + optional, 0) AS share_optional,
    CASE
        WHEN value_unknown = 0 OR default_none + default_other > 0 THEN default_none / params
    END AS share_none, distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
ORDER BY library, version_key, params DESC, scope

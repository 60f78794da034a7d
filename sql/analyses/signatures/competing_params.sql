-- Where each of two names for the same concept is used, such as dim and axis.
-- grain: library, or module, in which a callable takes either name. The shares are fractions of
-- those callables. A callable that takes both names counts for both.
CREATE OR REPLACE MACRO competing_params(
    for_param, for_rival,
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, per_module := false,
    for_subclass_of := NULL, api_only := true
) AS TABLE
WITH callables_with_either AS (
    SELECT
        snapshot_id,
        public_name,
        CASE WHEN per_module::BOOLEAN THEN module END AS scope,
        bool_or(param = for_param) AS takes_param,
        bool_or(param = for_rival) AS takes_other
    FROM chosen_params(
        for_library, for_version, for_source, for_module, for_snapshot, 'values',
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    WHERE param IN (for_param, for_rival)
    GROUP BY snapshot_id, public_name, scope
),

counts AS (
    SELECT
        snapshot_id,
        scope,
        count(*) FILTER (takes_param) AS with_param,
        count(*) FILTER (takes_other) AS with_rival,
        count(*) FILTER (takes_param AND takes_other) AS with_both,
        count(*) AS of_callables
    FROM callables_with_either
    GROUP BY snapshot_id, scope
)

SELECT
    library, version, source, scope AS module, with_param, with_rival, with_both, of_callables,
    with_param / of_callables AS share_param,
    with_rival / of_callables AS share_rival, distribution
FROM counts
JOIN counted_releases USING (snapshot_id)
ORDER BY library, version_key, least(with_param, with_rival) DESC, of_callables DESC, scope

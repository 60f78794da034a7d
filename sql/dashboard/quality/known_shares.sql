-- Each library's parameters by kind of default, and how much is known about them.
-- grain: library. The shares of known defaults are fractions of `optional`, and the share with a
-- description is a fraction of `params`.
CREATE OR REPLACE MACRO known_shares(
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
SELECT
    library, distribution, version, source, count(*) AS params,
    count(*) FILTER (state = 'no default') AS required, params - required AS optional,
    count(*) FILTER (state = 'None') AS default_none,
    count(*) FILTER (state = 'value') AS default_other,
    count(*) FILTER (state = 'value unknown') AS value_unknown,
    count(value) / nullif(optional, 0) AS share_with_value,
    count(effective) / nullif(optional, 0) AS share_with_effective,
    count(description) / params AS share_described
FROM chosen_params(for_library, for_version, for_source, NULL, for_snapshot, 'values')
JOIN counted_releases USING (snapshot_id)
GROUP BY snapshot_id, library, distribution, version, source
ORDER BY params DESC, library, distribution

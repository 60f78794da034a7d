-- What one release deprecates, once for each definition.
-- grain: deprecated object or parameter. `first_version` is the oldest loaded release with a
-- notice.
CREATE OR REPLACE MACRO release_deprecations(
    for_library, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT unnest(own_ids) AS snapshot_id, library, project, version_key
    FROM chosen_snapshots(
        for_library := for_library, for_version := for_version, for_source := for_source,
        for_snapshot := for_snapshot
    )
),

notices AS (
    SELECT
        library, version, param, message,
        -- 2.1.0 and 2.1 are one release.
        regexp_replace(min(since), '^(\d+\.\d+)\.0$', '\1') AS since,
        regexp_replace(min(removal), '^(\d+\.\d+)\.0$', '\1') AS removal,
        min(replacement) AS replacement,
        list(public_name ORDER BY is_primary DESC, length(public_name), public_name) AS names,
        names[1] AS public_name
    FROM deprecations
    SEMI JOIN chosen USING (snapshot_id)
    WHERE is_primary OR NOT is_inherited
    GROUP BY library, version, preferred_name, param, message
),

earliest AS (
    SELECT
        public_name AS noticed_name, param AS noticed_param,
        arg_min(releases.version, releases.version_key) AS first_version
    FROM deprecations
    JOIN snapshot_identity AS releases USING (snapshot_id)
    SEMI JOIN chosen ON chosen.library = releases.library AND chosen.project = releases.project
    GROUP BY public_name, param
)

SELECT
    library, version, public_name, param, coalesce(since, 'not stated') AS since, first_version,
    coalesce(removal, 'not stated') AS removal, replacement, message, names
FROM notices
LEFT JOIN earliest ON noticed_name = public_name AND noticed_param IS NOT DISTINCT FROM param
ORDER BY len(string_split(public_name, '.')), public_name, param NULLS FIRST, message

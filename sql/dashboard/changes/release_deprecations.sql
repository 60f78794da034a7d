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

definitions AS (
    SELECT
        snapshot_id, public_name,
        -- A subclass inherits a constructor's parameters, but is not deprecated with its base.
        target AS object, coalesce(full_name, target) AS signature
    FROM names
    JOIN (SELECT snapshot_id FROM chosen) USING (snapshot_id)
),

notices AS (
    SELECT
        library, version, param, message,
        -- 2.1.0 and 2.1 are one release.
        regexp_replace(min(since), '^(\d+\.\d+)\.0$', '\1') AS since,
        regexp_replace(min(removal), '^(\d+\.\d+)\.0$', '\1') AS removal,
        min(replacement) AS replacement,
        list(
            public_name ORDER BY is_primary DESC, is_exported DESC, length(public_name), public_name
        ) AS names,
        names[1] AS public_name
    FROM deprecations
    SEMI JOIN chosen USING (snapshot_id)
    LEFT JOIN definitions USING (snapshot_id, public_name)
    GROUP BY
        library, version, param, message,
        coalesce(CASE WHEN param IS NULL THEN object ELSE signature END, preferred_name)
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

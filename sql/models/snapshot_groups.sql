-- The snapshots that are counted together as one release. Partial snapshots add up unless
-- their versions differ or a complete one covers them, and a stub package joins the release that it
-- annotates. `scope` says which snapshots may take part: those of any source, the annotated ones
-- (all but catalogs), those of one source, or each alone. `member_ids` starts with the snapshot
-- that is consulted first. `counted_id` is the snapshot's own id in a group of one.
-- grain: scope and group.
-- stored: Every statistic selects from it.
WITH sizes AS (
    SELECT snapshot_id, count(*) AS size FROM modules WHERE source = 'mypy' GROUP BY snapshot_id
),

scoped AS (
    SELECT
        snapshot_identity.*, size,
        unnest(['any', 'alone', source, CASE WHEN source <> 'catalog' THEN 'annotated' END])
            AS scope
    FROM snapshot_identity
    LEFT JOIN sizes USING (snapshot_id)
),

placed AS (
    SELECT
        *,
        bool_or(is_complete) OVER by_project AS has_complete,
        -- A partial snapshot without a version joins the release that statistics would choose.
        CASE
            WHEN version_key IS NULL AND NOT has_complete AND scope <> 'alone'
                THEN arg_max(version_key, (knows_defaults, version_key)) OVER by_project
            ELSE version_key
        END AS release_key,
        CASE
            WHEN scope = 'alone' THEN snapshot_id
            -- Each griffe dump may cover another part of the package.
            WHEN is_complete AND source = 'griffe' AND version IS NOT NULL THEN source
            WHEN is_complete THEN snapshot_id
        END AS apart
    FROM scoped
    WHERE scope IS NOT NULL
    WINDOW by_project AS (PARTITION BY scope, library, project)
),

releases AS (
    SELECT
        scope, library, project, release_key AS version_key,
        list(
            snapshot_id
            ORDER BY
                version IS NULL, knows_defaults DESC, source_rank(source), size DESC,
                loaded_at DESC, snapshot_id
        ) AS own_ids,
        min(version) AS version, min(distribution) AS distribution,
        string_agg(DISTINCT source, '+' ORDER BY source) AS source,
        min(source_rank(source)) AS preference, max(loaded_at) AS loaded_at,
        bool_or(knows_defaults) AS knows_defaults, bool_or(is_complete) AS is_complete,
        bool_or(is_stub) AS is_stub, bool_or(is_supplement) AS is_supplement,
        rank() OVER (PARTITION BY scope, library, project ORDER BY release_key DESC) = 1
            AS is_newest
    FROM placed
    GROUP BY scope, library, project, release_key, apart
),

-- Stubs are numbered after the minor release that they describe. The newest release takes the
-- newest stubs if none match.
stubs AS (
    SELECT
        releases.scope, releases.own_ids, stub.own_ids[1] AS stub_id,
        string_split(releases.version, '.')[:2] = string_split(stub.version, '.')[:2] AS is_match
    FROM releases
    JOIN releases AS stub USING (scope, library)
    WHERE stub.is_stub AND NOT releases.is_stub AND scope <> 'alone'
        AND (is_match OR releases.is_newest)
    QUALIFY row_number() OVER (
        PARTITION BY releases.scope, releases.own_ids, stub.project
        ORDER BY is_match DESC, stub.version_key DESC, stub_id
    ) = 1
)

SELECT
    releases.* EXCLUDE (is_newest),
    list_concat(own_ids, coalesce(stub_ids, [])) AS member_ids,
    array_to_string(member_ids, '+') AS counted_id
FROM releases
LEFT JOIN (
    SELECT scope, own_ids, list(stub_id ORDER BY stub_id) AS stub_ids FROM stubs
    GROUP BY scope, own_ids
) USING (scope, own_ids)

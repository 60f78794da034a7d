-- The defaults of one callable in each release that has it. It is empty unless there are at least
-- two such releases.
-- grain: parameter and release. `is_change` is true if the parameter or its default came or went,
-- or if the `changes` table proves that the default changed. `effective` is NULL unless it differs
-- from the written default.
CREATE OR REPLACE MACRO default_timeline(for_name, for_source := NULL) AS TABLE
WITH own AS MATERIALIZED (
    SELECT
        releases.library, releases.version, version_key, priority, overload, position, param, kind,
        effective, declared_by,
        coalesce(value, CASE WHEN NOT has_default THEN 'no default' END, 'value unknown') AS written
    FROM api
    JOIN history_snapshots(for_name) AS releases USING (snapshot_id)
    WHERE public_name = for_name AND source IN string_split(coalesce(for_source, source), '+')
),

releases AS (
    SELECT
        version_key, min(library) AS library, arg_min(version, priority) AS version,
        bool_or(kind = 'var_keyword') AS has_kwargs
    FROM own
    GROUP BY version_key
),

-- Values are chosen as in default_history. That macro cannot be reused here, because its runs do
-- not show which releases lack the value.
stated AS (
    SELECT version_key, param, position, written, effective, declared_by
    FROM own
    WHERE param IS NOT NULL AND coalesce(kind, '') NOT IN ('var_positional', 'var_keyword')
    QUALIFY row_number() OVER (
        PARTITION BY version_key, param
        ORDER BY written = 'value unknown', priority, written = 'no default', overload
    ) = 1
),

cells AS (
    SELECT
        library, version, version_key, param, position, effective,
        -- Where **kwargs goes is often known in only some of the releases.
        coalesce(written, CASE WHEN is_keyword AND has_kwargs THEN 'value unknown' END, 'absent')
            AS "default",
        lag("default") OVER by_release AS earlier,
        lag(version_key) OVER by_release AS earlier_key,
        arg_max(version, version_key) FILTER (written IS NOT NULL) OVER (PARTITION BY param)
            AS last_release
    FROM releases
    CROSS JOIN (
        SELECT param, bool_or(declared_by <> 'signature') AS is_keyword FROM stated GROUP BY param
    )
    LEFT JOIN stated USING (version_key, param)
    WINDOW by_release AS (PARTITION BY param ORDER BY version_key)
),

-- A new spelling or docstring is no change, and only the rules of the diff can tell.
proven AS (
    SELECT version_key AS changed_key, unnest(params) AS changed_param
    FROM changes
    JOIN release_pairs USING (old_id, new_id)
    WHERE change = 'default_changed' AND severity <> 'info' AND list_contains(names, for_name)
),

marked AS (
    SELECT
        *,
        coalesce(
            "default" <> earlier AND list_has_any(["default", earlier], ['absent', 'no default'])
            AND 'value unknown' NOT IN ("default", earlier),
            false
        ) OR EXISTS (
            FROM proven
            WHERE changed_param = param AND changed_key > earlier_key AND changed_key <= version_key
        ) AS is_change
    FROM cells
)

SELECT
    library, param, version AS release, "default", nullif(effective, "default") AS effective,
    is_change, last_release
FROM marked
WHERE (SELECT count(*) FROM releases) > 1
ORDER BY
    bool_or(is_change) OVER (PARTITION BY param) DESC, min(position) OVER (PARTITION BY param),
    param, version_key

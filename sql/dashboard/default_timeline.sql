-- One callable's defaults in each release that has it, if there are at least two.
-- grain: parameter and release. `is_change` compares with the release before, and is never true
-- where a value is unknown. `effective` is given only where it differs from what is written.
CREATE OR REPLACE MACRO default_timeline(for_name, for_source := NULL) AS TABLE
WITH own AS MATERIALIZED (
    SELECT snapshot_id, overload, position, param, kind, has_default, value, effective
    FROM api
    WHERE public_name = for_name AND version IS NOT NULL AND source = coalesce(for_source, source)
),

releases AS (
    SELECT snapshot_id, library, version, version_key
    FROM snapshots
    SEMI JOIN own USING (snapshot_id)
    QUALIFY row_number() OVER (
        PARTITION BY version_key
        ORDER BY
            knows_defaults DESC, list_position(['source', 'griffe', 'mypy', 'catalog'], source),
            snapshot_id
    ) = 1
),

stated AS (
    SELECT
        snapshot_id, param, position, effective,
        coalesce(value, CASE WHEN NOT has_default THEN 'no default' END, 'value unknown') AS written
    FROM own
    SEMI JOIN releases USING (snapshot_id)
    WHERE param IS NOT NULL AND coalesce(kind, '') NOT IN ('var_positional', 'var_keyword')
    QUALIFY row_number() OVER (
        PARTITION BY snapshot_id, param ORDER BY value IS NULL, has_default DESC, overload
    ) = 1
),

cells AS (
    SELECT
        library, version, version_key, param, position, effective,
        coalesce(written, 'absent') AS "default",
        lag("default") OVER by_release AS earlier,
        lag(effective) OVER by_release AS earlier_effective
    FROM releases
    CROSS JOIN (SELECT DISTINCT param FROM stated)
    LEFT JOIN stated USING (snapshot_id, param)
    WINDOW by_release AS (PARTITION BY param ORDER BY version_key)
)

SELECT
    library, param, version AS release, "default", nullif(effective, "default") AS effective,
    (
        "default" <> earlier AND 'value unknown' NOT IN ("default", earlier)
        OR cells.effective <> earlier_effective
    ) IS true AS is_change
FROM cells
WHERE (SELECT count(*) FROM releases) > 1
ORDER BY
    bool_or(is_change) OVER (PARTITION BY param) DESC, min(position) OVER (PARTITION BY param),
    param, version_key

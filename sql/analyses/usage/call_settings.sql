-- Whether each call in the scanned projects passes each parameter. `state` is 'set', 'left out', or
-- 'unknown' if a * or ** argument may pass it. A keyword that **kwargs receives counts as a
-- parameter.
-- grain: call and parameter. `is_default` is NULL unless the value and the default are both known.
CREATE OR REPLACE MACRO call_settings(
    for_library := NULL, for_version := NULL, for_project := NULL
) AS TABLE
WITH calls AS (FROM counted_calls(for_library, for_version, for_project)),

given AS (
    SELECT snapshot_id, site_id, name, param, passed_by, is_extra, value
    FROM calls
    JOIN call_arguments USING (snapshot_id, site_id)
    WHERE param IS NOT NULL AND NOT (is_extra AND passed_by = 'position')
),

named AS (
    SELECT
        calls.snapshot_id, site_id, param, has_default,
        kind <> 'keyword_only' OR kind IS NULL AS is_positional,
        api.value AS written,
        coalesce(CASE WHEN effective_when IS NULL THEN effective END, api.value) AS applied_default
    FROM calls
    JOIN api
        ON api.snapshot_id = calls.against_id AND api.public_name = calls.public_name
        AND api.overload = calls.overload
    WHERE param IS NOT NULL AND coalesce(kind, '') NOT LIKE 'var%'
),

extra AS (
    SELECT snapshot_id, site_id, param, true, false, NULL, NULL
    FROM calls
    JOIN (SELECT DISTINCT name, param FROM given WHERE is_extra) USING (name)
    ANTI JOIN named USING (snapshot_id, site_id, param)
)

SELECT
    library, version, project, file, line, cell, cell_line, calls.name, param,
    has_default IS NOT false AS is_optional, applied_default AS default_value,
    CASE
        WHEN passed_by IN ('position', 'keyword') THEN 'set'
        WHEN passed_by = 'maybe' OR more_keywords OR more_positional AND is_positional
            THEN 'unknown'
        ELSE 'left out'
    END AS state,
    given.value,
    comparable_value(given.value) IN (
        comparable_value(applied_default), comparable_value(written)
    ) AS is_default
FROM (FROM named UNION ALL FROM extra) AS slots
JOIN calls USING (snapshot_id, site_id)
LEFT JOIN given USING (snapshot_id, site_id, param)
ORDER BY file, line, site_id, param

-- Whether each release that was read from code has a callable or one of its parameters,
-- for `sigmart show --exact`. A release is left out if a module that may hold the name is unread.
-- `noted` lists the versions that the parameter's description names.
-- grain: release.
CREATE OR REPLACE MACRO exact_states(for_name, for_param := NULL) AS TABLE
WITH signatures AS (
    SELECT
        snapshot_id, bool_or(param = for_param) AS has_param,
        arg_min(value, overload) FILTER (param = for_param) AS value,
        arg_min(effective, overload) FILTER (param = for_param) AS effective,
        min(description) FILTER (param = for_param) AS description
    FROM api
    WHERE public_name = for_name
    GROUP BY snapshot_id
),

named AS (SELECT snapshot_id, kind FROM names WHERE public_name = for_name),

unread AS (
    SELECT snapshot_id FROM modules WHERE NOT is_read AND is_under(for_name, module)
)

SELECT
    version,
    CASE
        WHEN for_param IS NULL THEN named.snapshot_id IS NOT NULL
        ELSE coalesce(has_param, false)
    END AS is_present,
    value, effective,
    coalesce(regexp_extract_all(description, ' in version (\d+(?:\.\d+)*)', 1), []) AS noted
FROM snapshot_identity
LEFT JOIN signatures USING (snapshot_id)
LEFT JOIN named USING (snapshot_id)
WHERE library = split_part(for_name, '.', 1) AND source = 'source' AND version IS NOT NULL
    AND NOT is_supplement
    AND CASE
        WHEN named.snapshot_id IS NULL THEN snapshot_id NOT IN (FROM unread)
        -- The name is there, but its signature may be in code that was not read.
        ELSE for_param IS NULL OR signatures.snapshot_id IS NOT NULL
    END

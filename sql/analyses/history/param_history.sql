-- When each parameter of a callable was added and removed. `added_in` is the minimum release to
-- require. added_in and removed_in are NULL unless a loaded release has the callable without the
-- parameter. They are loaded releases; `added` and `removed` say how exactly the release is known,
-- and `added_at` and `removed_at` are the likeliest dates.
-- grain: public name, parameter and run of consecutive releases that have it.
CREATE OR REPLACE MACRO param_history(for_name, for_param := NULL) AS TABLE
WITH signatures AS (
    SELECT
        public_name, releases.version, version_key,
        list(param) FILTER (param IS NOT NULL) AS params,
        -- A signature with only *args and **kwargs may accept any parameter.
        bool_and(
            coalesce(kind IN ('var_positional', 'var_keyword') OR declared_by <> 'signature', false)
        ) AS has_unknown_params,
        list(param) FILTER (declared_by <> 'signature') AS keywords,
        bool_or(kind IS NOT DISTINCT FROM 'var_keyword') AS has_kwargs
    FROM api
    JOIN history_snapshots(for_name) AS releases USING (snapshot_id)
    WHERE is_under(public_name, for_name)
    GROUP BY public_name, releases.version, version_key, priority
    QUALIFY priority = min(priority) OVER (PARTITION BY public_name, version_key)
),

subjects AS (
    SELECT public_name, param, bool_or(list_contains(keywords, param)) AS is_keyword
    FROM (SELECT public_name, keywords, unnest(params) AS param FROM signatures)
    GROUP BY public_name, param
),

notes AS (
    SELECT
        public_name, param, 'added' AS event, flatten(list(noted_additions(description))) AS noted
    FROM api
    SEMI JOIN history_snapshots(for_name) USING (snapshot_id)
    WHERE is_under(public_name, for_name) AND contains(description, 'Added in version')
    GROUP BY public_name, param
),

observations AS (
    SELECT
        public_name, param, version, version_key,
        nullif(list_contains(params, param), false) AS state
    FROM subjects
    JOIN signatures USING (public_name)
    WHERE param = coalesce(for_param, param) AND (state OR NOT has_unknown_params)
        -- Where **kwargs goes is often known in only some of the releases.
        AND (state OR is_keyword IS NOT true OR NOT has_kwargs)
)

SELECT
    public_name, param, first_seen, last_seen, began_in AS added_in, ended_in AS removed_in,
    began.description AS added, ended.description AS removed, first_seen_at, last_seen_at,
    began.changed_at AS added_at, ended.changed_at AS removed_at
FROM dated_spans('observations', 'notes', 'removed', for_name)
ORDER BY public_name, param, run

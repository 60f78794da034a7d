-- When each parameter of a callable was added and removed. `added_in` is the minimum release to
-- require. added_in and removed_in are NULL unless a loaded release has the callable without the
-- parameter. They are loaded releases; `added` and `removed` say how exactly the release is known.
-- grain: public name, parameter and run of consecutive releases that have it.
CREATE OR REPLACE MACRO param_history(for_name, for_param := NULL) AS TABLE
WITH signatures AS (
    SELECT
        public_name, releases.version, version_key,
        list(param) FILTER (param IS NOT NULL) AS params,
        -- A signature with only *args and **kwargs may accept any parameter.
        bool_and(coalesce(kind IN ('var_positional', 'var_keyword'), false)) AS has_unknown_params
    FROM api
    JOIN history_snapshots(for_name) AS releases USING (snapshot_id)
    WHERE is_under(public_name, for_name)
    GROUP BY public_name, releases.version, version_key, priority
    QUALIFY priority = min(priority) OVER (PARTITION BY public_name, version_key)
),

subjects AS (
    SELECT DISTINCT public_name, unnest(params) AS param FROM signatures
),

-- A note with other text is often about one new value of the parameter.
notes AS (
    SELECT
        public_name, param,
        flatten(list(version_notes(description, 'Added', '^$|\b(param|argument|keyword)'))) AS noted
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
)

SELECT
    public_name, param, first_seen, last_seen, began_in AS added_in, ended_in AS removed_in,
    describe_interval(
        began_after, first_seen, before_first, noted_version(noted, began_after, first_seen)
    ) AS added,
    describe_interval(last_seen, ended_in, before_end, NULL) AS removed,
    first_seen_at, last_seen_at
FROM dated_spans('observations', for_name)
LEFT JOIN notes USING (public_name, param)
ORDER BY public_name, param, run

-- Each written and effective value that the defaults of a callable have had. A snapshot in which
-- the value is unknown, such as a mypy cache, is ignored. `replaced_in` is a loaded release;
-- `replaced` says how exactly the release is known, and `replaced_at` is the likeliest date.
-- grain: public name, parameter and run of consecutive releases with the same default, or with no
-- default.
CREATE OR REPLACE MACRO default_history(for_name, for_param := NULL) AS TABLE
-- Apart from the other filters, which would mislead DuckDB about the order of the joins.
WITH named AS MATERIALIZED (
    SELECT
        snapshot_id, public_name, overload, param, kind, has_default, value, effective, description
    FROM api
    WHERE is_under(public_name, for_name)
),

observations AS (
    SELECT
        public_name, param, releases.version, version_key,
        {has_default: has_default, value: value, effective: effective} AS state
    FROM named
    JOIN history_snapshots(for_name) AS releases USING (snapshot_id)
    WHERE param = coalesce(for_param, param)
        AND (value IS NOT NULL OR NOT has_default)
        AND coalesce(kind, '') NOT IN ('var_positional', 'var_keyword')
    QUALIFY row_number() OVER (
        PARTITION BY public_name, param, version_key ORDER BY priority, value IS NULL, overload
    ) = 1
),

notes AS (
    SELECT
        public_name, param, 'changed' AS event,
        flatten(list(noted_default_changes(description))) AS noted
    FROM named
    SEMI JOIN history_snapshots(for_name) USING (snapshot_id)
    WHERE contains(description, 'Changed in version')
    GROUP BY public_name, param
),

-- An effective value that only becomes known or unknown proves no change.
spans AS (
    SELECT
        *,
        (state.value IS DISTINCT FROM (lead(state.value) OVER by_run))
            OR state.effective <> (lead(state.effective) OVER by_run) AS is_replaced
    FROM dated_spans('observations', 'notes', 'changed', for_name)
    WINDOW by_run AS (PARTITION BY public_name, param ORDER BY run)
)

SELECT
    public_name, param, state.has_default AS has_default, state.value AS value,
    state.effective AS effective, first_seen, last_seen,
    CASE WHEN is_replaced THEN ended_in END AS replaced_in,
    CASE WHEN is_replaced THEN ended.description END AS replaced, first_seen_at, last_seen_at,
    CASE WHEN is_replaced THEN ended.changed_at END AS replaced_at
FROM spans
ORDER BY public_name, param, run

-- Groups observations into runs of consecutive releases with the same state. `observed` names a
-- table with the columns public_name, param, version, version_key and state. A NULL state means
-- that the item is proven absent. A release for which the state is unknown has no row in that
-- table, so it neither ends nor starts a run.
-- grain: public name, parameter and run of releases with one state.
CREATE OR REPLACE MACRO history_spans(observed) AS TABLE
WITH marked AS (
    SELECT
        public_name, param, version, version_key, state,
        row_number() OVER by_release = 1
            OR (state IS DISTINCT FROM lag(state) OVER by_release) AS is_start
    FROM query_table(observed)
    WINDOW by_release AS (PARTITION BY public_name, param ORDER BY version_key)
),

numbered AS (
    SELECT
        public_name, param, version, version_key, state,
        count(*) FILTER (is_start) OVER (
            PARTITION BY public_name, param ORDER BY version_key
        ) AS run
    FROM marked
),

runs AS (
    SELECT
        public_name, param, run, state,
        arg_min(version, version_key) AS first_seen, arg_max(version, version_key) AS last_seen
    FROM numbered
    GROUP BY public_name, param, run, state
),

bounded AS (
    SELECT
        public_name, param, run, state, first_seen, last_seen,
        lead(first_seen) OVER (PARTITION BY public_name, param ORDER BY run) AS ended_in,
        lag(last_seen) OVER (PARTITION BY public_name, param ORDER BY run) AS began_after
    FROM runs
)

SELECT
    public_name, param, run, state, first_seen, last_seen,
    CASE WHEN run > 1 THEN first_seen END AS began_in, ended_in, began_after
FROM bounded
WHERE state IS NOT NULL

-- Groups observations into runs of consecutive releases with the same state, and dates their ends.
-- `observed` names a table with the columns public_name, param, version, version_key and state. A
-- NULL state means that the item is proven absent. A release for which the state is unknown has no
-- row in that table, so it neither ends nor starts a run. `notes` names a table with the columns
-- public_name, param, event (added, changed or removed) and noted (versions that a docstring
-- gives). `ending` is the event that ends a run. `began` and `ended` each have the fields
-- `description` and `changed_at`.
-- grain: public name, parameter and run of releases with one state.
CREATE OR REPLACE MACRO dated_spans(observed, notes, ending, for_name) AS TABLE
WITH loaded AS MATERIALIZED (
    SELECT
        version, min(released_at) AS released_at, min(library) AS library,
        arg_min(project, library) AS project
    FROM history_snapshots(for_name)
    GROUP BY version
),

marked AS (
    SELECT
        public_name, param, version, version_key, state,
        row_number() OVER by_release = 1
            OR (state IS DISTINCT FROM lag(state) OVER by_release) AS is_start
    FROM query_table(observed)
    WINDOW by_release AS (PARTITION BY public_name, param ORDER BY version_key)
),

numbered AS (
    SELECT
        *, count(*) FILTER (is_start) OVER (PARTITION BY public_name, param ORDER BY version_key)
            AS run
    FROM marked
),

runs AS (
    SELECT
        public_name, param, run, state,
        arg_min(version, version_key) AS first_seen, arg_max(version, version_key) AS last_seen
    FROM numbered
    GROUP BY public_name, param, run, state
),

spans AS MATERIALIZED (
    SELECT
        *, CASE WHEN run > 1 THEN first_seen END AS began_in,
        lead(first_seen) OVER by_run AS ended_in, lag(last_seen) OVER by_run AS began_after
    FROM runs
    WINDOW by_run AS (PARTITION BY public_name, param ORDER BY run)
    QUALIFY state IS NOT NULL
),

edges AS (
    SELECT
        public_name, param::VARCHAR AS param, run, unnest(['added', ending]) AS event,
        unnest([began_after, last_seen]) AS old_version, unnest([began_in, ended_in]) AS new_version
    FROM spans
),

found AS (
    SELECT public_name, param, event, list(version) AS found_in FROM exact_events GROUP BY ALL
),

gaps AS MATERIALIZED (
    SELECT
        edges.*, library, project, found_in,
        noted_version(noted, old_version, new_version) AS noted_in
    FROM edges
    JOIN loaded ON loaded.version = new_version
    LEFT JOIN query_table(notes) USING (public_name, param, event)
    LEFT JOIN found
        ON found.public_name = edges.public_name AND found.event = edges.event
        AND found.param IS NOT DISTINCT FROM edges.param
),

dated AS (
    SELECT
        public_name, param, run, event, changed_at,
        describe_interval(
            old_version, new_version, changed_in, is_exact,
            CASE WHEN noted_in IS NOT NULL THEN 'docstring' END
        ) AS description
    FROM dated_gaps('gaps')
),

ends AS (
    SELECT
        public_name, param, run,
        any_value({description: description, changed_at: changed_at}) FILTER (event = 'added')
            AS began,
        any_value({description: description, changed_at: changed_at}) FILTER (event <> 'added')
            AS ended
    FROM dated
    GROUP BY public_name, param, run
)

SELECT
    spans.*, first_release.released_at AS first_seen_at, last_release.released_at AS last_seen_at,
    began, ended
FROM spans
LEFT JOIN loaded AS first_release ON first_release.version = first_seen
LEFT JOIN loaded AS last_release ON last_release.version = last_seen
LEFT JOIN ends
    ON ends.public_name = spans.public_name AND ends.run = spans.run
    AND ends.param IS NOT DISTINCT FROM spans.param::VARCHAR

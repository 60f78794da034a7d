-- The runs of history_spans, with what is known about the releases at their ends.
-- `began_after` is the last release of the run before, which may be one of proven absence.
-- grain: public name, parameter and run of releases with one state.
CREATE OR REPLACE MACRO dated_spans(observed, for_name) AS TABLE
WITH releases AS (
    SELECT
        version, min(released_at) AS released_at,
        min(min(previous_version)) OVER (PARTITION BY version_key) AS previous_version
    FROM history_snapshots(for_name)
    GROUP BY version, version_key
)

SELECT
    spans.*, first_release.released_at AS first_seen_at, last_release.released_at AS last_seen_at,
    first_release.previous_version AS before_first, next_release.previous_version AS before_end
FROM history_spans(observed) AS spans
LEFT JOIN releases AS first_release ON first_release.version = first_seen
LEFT JOIN releases AS last_release ON last_release.version = last_seen
LEFT JOIN releases AS next_release ON next_release.version = ended_in

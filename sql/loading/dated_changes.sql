-- The release and date of each change of `undated_pairs`.
-- grain: change. Position 0 stands for the pair, and so for a change without evidence of its own.
WITH evidence AS (
    SELECT new_id, 0 AS position, NULL AS noted_in, NULL AS found_in FROM undated_pairs
    UNION ALL
    SELECT
        new_id, position, noted_in,
        list(exact_events.version) FILTER (exact_events.version IS NOT NULL)
    FROM changes
    SEMI JOIN undated_pairs USING (new_id)
    LEFT JOIN exact_events
        ON exact_events.library = changes.library
        AND exact_events.param IS NOT DISTINCT FROM changes.param
        AND list_contains(exact_events.changes, change) AND list_contains(names, public_name)
    GROUP BY new_id, position, noted_in
),

gaps AS (
    SELECT library, project, old_version, new_version, evidence.*
    FROM undated_pairs
    JOIN evidence USING (new_id)
)

SELECT new_id, position, changed_in, changed_at, is_exact FROM dated_gaps('gaps')

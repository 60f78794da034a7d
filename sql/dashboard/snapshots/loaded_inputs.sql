-- The rows of `status`, newest release first, with the date and the input in plain words.
-- grain: snapshot.
CREATE OR REPLACE MACRO loaded_inputs(for_library := NULL) AS TABLE
SELECT
    status.*, dated.distribution, released_at, input AS file, choice, place,
    CASE WHEN NOT is_stub THEN version_key END AS release_key,
    CASE source
        WHEN 'source' THEN 'Python code'
        WHEN 'mypy' THEN 'mypy cache'
        WHEN 'griffe' THEN 'griffe dump'
        ELSE source
    END AS kind_of_input
FROM status
JOIN (
    SELECT snapshot_id, input, choice, place, version_key, is_stub
    FROM snapshot_choices(for_library := for_library)
) USING (snapshot_id)
JOIN (SELECT snapshot_id, distribution, released_at FROM snapshots) AS dated USING (snapshot_id)
ORDER BY place

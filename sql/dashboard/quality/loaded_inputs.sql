-- The rows of `status`, newest release first, with the input in plain words and how complete it is.
-- grain: snapshot.
CREATE OR REPLACE MACRO loaded_inputs(for_library := NULL) AS TABLE
SELECT
    status.*, distribution, released_at, input, choice, place,
    CASE WHEN NOT is_stub THEN version_key END AS release_key,
    CASE source
        WHEN 'source' THEN 'Python code'
        WHEN 'mypy' THEN 'mypy cache'
        WHEN 'griffe' THEN 'griffe dump'
        ELSE source
    END AS kind_of_input,
    CASE WHEN is_complete THEN 'whole package' ELSE 'may be partial' END AS extent
FROM status
JOIN (
    SELECT snapshot_id, input, choice, place, version_key, is_stub
    FROM snapshot_choices(for_library := for_library)
) USING (snapshot_id)
JOIN (SELECT snapshot_id, distribution, released_at, is_complete FROM snapshots) USING (snapshot_id)
ORDER BY place

-- The parameters and callables whose description has all the given words, best match first.
-- grain: library, callable and parameter. `param` is NULL where the callable's summary matches.
CREATE OR REPLACE MACRO search_docs(
    for_text, for_library := NULL, for_version := NULL, for_snapshot := NULL
) AS TABLE
WITH chosen AS (
    SELECT unnest(own_ids) AS snapshot_id
    FROM chosen_snapshots(for_library, for_version, 'source', for_snapshot)
),

summaries AS (
    SELECT snapshot_id, full_name AS target, summary
    FROM callables SEMI JOIN chosen USING (snapshot_id)
    UNION
    SELECT snapshot_id, full_name, summary FROM classes SEMI JOIN chosen USING (snapshot_id)
),

texts AS (
    SELECT snapshot_id, public_name, param, description
    FROM api
    SEMI JOIN chosen USING (snapshot_id)
    WHERE is_counted AND description IS NOT NULL
    UNION ALL
    SELECT snapshot_id, public_name, NULL, summary
    FROM names
    JOIN summaries USING (snapshot_id, target)
    WHERE summary IS NOT NULL AND public_name = preferred_name
        AND (via_class IS NULL OR is_primary)
),

searched AS (
    SELECT
        snapshot_id, public_name, param, description,
        regexp_extract_all(lower(for_text::VARCHAR), '\S+') AS words,
        lower(concat(coalesce(param, split_part(public_name, '.', -1)), ' ', description)) AS text
    FROM texts
)

SELECT library, version, public_name, param, description
FROM searched
JOIN snapshots USING (snapshot_id)
WHERE list_bool_and(list_transform(words, lambda word: contains(text, word)))
-- The words in their given order come first, then those in a short text or near its start.
ORDER BY
    NOT contains(text, array_to_string(words, ' ')), length(text) + instr(text, words[1]),
    library, version_key, public_name, param

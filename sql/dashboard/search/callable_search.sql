-- The public callables, in any release, that have the search text in one of their names. A first
-- part that names nothing, as in pd.read_csv, is taken for an abbreviation of the library.
-- grain: callable, under its best matching name. Exact matches come first, then those that are
-- still there. `version` is the newest release that has it.
CREATE OR REPLACE MACRO callable_search(for_q, for_library := NULL) AS TABLE
WITH releases AS MATERIALIZED (
    SELECT
        snapshot_id, choice, version_key, is_stub,
        coalesce(version_key = max(version_key) OVER (PARTITION BY library, project), true)
            AS is_newest
    FROM snapshot_choices(for_library := for_library)
),

candidates AS MATERIALIZED (
    SELECT
        snapshot_id, choice AS library, public_name, preferred_name, kind, target, is_newest,
        is_stub, version_key, is_exported, CASE WHEN NOT is_stub THEN version END AS version,
        regexp_matches(public_name, search_pattern(for_q), 'i') AS has_all,
        regexp_matches(
            public_name,
            '^' || regexp_replace(regexp_extract(for_q, '^\w*'), '(.)', '\1.*', 'g') || '\.'
        ) AS is_abbreviated,
        CASE
            WHEN has_all THEN search_rank(public_name, for_q)
            ELSE search_rank(public_name, after_first_dot(for_q))
        END AS exactness
    FROM reachable_names
    JOIN releases USING (snapshot_id)
    WHERE kind IN ('class', 'callable')
        AND regexp_matches(public_name, search_pattern(after_first_dot(for_q)), 'i')
),

matches AS MATERIALIZED (
    FROM candidates
    WHERE has_all OR NOT EXISTS (FROM candidates WHERE has_all)
    QUALIFY row_number() OVER (
        PARTITION BY library, preferred_name
        ORDER BY
            is_stub, exactness, version_key DESC NULLS LAST, length(public_name), public_name,
            snapshot_id
    ) = 1
),

summaries AS (
    SELECT snapshot_id, target, min(summary) AS summary
    FROM (
        SELECT snapshot_id, full_name AS target, summary FROM classes
        UNION ALL
        SELECT snapshot_id, full_name, summary FROM callables
    )
    SEMI JOIN matches USING (snapshot_id, target)
    GROUP BY snapshot_id, target
)

SELECT library, public_name, kind, version, shortened(summary) AS summary
FROM matches
LEFT JOIN summaries USING (snapshot_id, target)
ORDER BY
    exactness, NOT (has_all OR is_abbreviated), is_exported IS false, NOT is_newest,
    length(public_name), public_name, library

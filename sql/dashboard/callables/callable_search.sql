-- The public callables, in any release, that have the search text in one of their names. Those
-- whose name ends in it come first, then those that are still there, then shorter names.
-- grain: callable, under its shortest name that matches. `version` is the newest release that has
-- it.
CREATE OR REPLACE MACRO callable_search(for_q, for_library := NULL) AS TABLE
WITH releases AS MATERIALIZED (
    SELECT
        snapshot_id, choice, version_key, is_stub,
        coalesce(version_key = max(version_key) OVER (PARTITION BY library, project), true)
            AS is_newest
    FROM snapshot_choices(for_library := for_library)
),

matches AS MATERIALIZED (
    SELECT
        snapshot_id, choice AS library, public_name, preferred_name, kind, target, is_newest,
        CASE WHEN NOT is_stub THEN version END AS version
    FROM reachable_names
    JOIN releases USING (snapshot_id)
    WHERE kind IN ('class', 'callable')
        -- ILIKE is faster than `lower`, but it takes _ and % as wildcards.
        AND CASE
            WHEN public_name ILIKE '%' || for_q || '%'
                THEN contains(lower(public_name), lower(for_q))
        END
    QUALIFY row_number() OVER (
        PARTITION BY choice, preferred_name
        ORDER BY is_stub, version_key DESC NULLS LAST, length(public_name), public_name, snapshot_id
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
    NOT ends_with('.' || lower(public_name), '.' || lower(for_q)), NOT is_newest,
    length(public_name), public_name, library

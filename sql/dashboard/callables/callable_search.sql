-- The public callables, in any snapshot, whose name contains the search text. Shorter names come
-- first.
-- grain: public name.
CREATE OR REPLACE MACRO callable_search(
    for_q, for_library := NULL, for_version := NULL, for_source := NULL
) AS TABLE
WITH searched AS (
    SELECT snapshot_id
    FROM snapshots
    WHERE (for_library IS NULL OR is_library_named(for_library, library, distribution))
        AND (for_version IS NULL OR plain_version(version) = plain_version(for_version))
        AND (for_source IS NULL OR source IN string_split(for_source, '+'))
)

SELECT library, public_name, max(kind) AS kind
FROM reachable_names
SEMI JOIN searched USING (snapshot_id)
WHERE kind IN ('class', 'callable') AND contains(lower(public_name), lower(for_q))
GROUP BY library, public_name
ORDER BY length(public_name), public_name

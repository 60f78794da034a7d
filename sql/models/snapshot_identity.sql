-- Internal. Which release each snapshot describes. Versions are comparable only within one library
-- and `project`. The project is the distribution, or the library for another build of it such as
-- psycopg2-binary. A snapshot without a distribution joins its library's only project. A stub
-- package is a project of its own, and `is_supplement` if the library itself is loaded too. The
-- same rules are in core/identity.py. `released_at` is known if any snapshot of the release has it.
-- grain: snapshot.
-- stored: Every selection of snapshots starts here.
WITH named AS (
    SELECT
        snapshots.*,
        CASE
            WHEN regexp_replace(
                plain_name(distribution), '-(binary|cpu|gpu|nightly|python|py)$', ''
            ) = plain_name(library) THEN plain_name(library)
            ELSE plain_name(distribution)
        END AS stated,
        coalesce(stated <> plain_name(library) AND regexp_matches(stated, '^types-|-stubs$'), false)
            AS is_stub
    FROM snapshots
),

libraries AS (
    SELECT
        library,
        CASE
            WHEN count(DISTINCT stated) FILTER (NOT is_stub) = 1
                THEN min(stated) FILTER (NOT is_stub)
        END AS only_project,
        bool_or(NOT is_stub) AS has_release
    FROM named
    GROUP BY library
)

SELECT
    named.* EXCLUDE (stated, released_at),
    coalesce(stated, only_project, plain_name(library)) AS project,
    min(released_at) OVER (
        PARTITION BY library, project, coalesce(version_key, snapshot_id)
    ) AS released_at,
    is_stub AND has_release AS is_supplement
FROM named
JOIN libraries USING (library)

-- The constructors and methods of a class and of its subclasses, inherited ones included.
-- The class may be given by any of its names, and may belong to another library.
-- grain: snapshot and callable, possibly repeated.
CREATE OR REPLACE MACRO subclass_members(for_class) AS TABLE
WITH own AS (
    SELECT snapshot_id, library, full_name, mro
    FROM classes
    WHERE for_class IS NOT NULL AND list_has_any(
        mro,
        (
            SELECT list_append(list(target), for_class::VARCHAR) FROM names
            WHERE public_name = for_class
        )
    )
),

-- An `mro` ends at the first class of another library, under the name by which it was imported.
foreign_bases AS (
    SELECT library, full_name AS base FROM own
    UNION
    SELECT names.library, public_name
    FROM names
    SEMI JOIN own ON own.snapshot_id = names.snapshot_id AND own.full_name = target
    WHERE for_class IS NOT NULL
),

subclasses AS (
    SELECT snapshot_id, full_name AS class_name FROM own
    UNION
    SELECT snapshot_id, full_name
    FROM (
        SELECT snapshot_id, library, full_name, unnest(mro) AS base
        FROM classes
        WHERE for_class IS NOT NULL
    ) AS derived
    JOIN foreign_bases USING (base)
    WHERE derived.library <> foreign_bases.library
),

members AS (
    SELECT snapshot_id, full_name
    FROM (
        SELECT snapshot_id, full_name, unnest([via_class, target]) AS class_name
        FROM names
        WHERE for_class IS NOT NULL AND full_name IS NOT NULL
        UNION ALL
        SELECT snapshot_id, full_name, owner FROM callables WHERE for_class IS NOT NULL
    )
    SEMI JOIN subclasses USING (snapshot_id, class_name)
)

FROM members
UNION ALL
-- A catalog has no classes, so its callables qualify through the same ones in another dump.
SELECT origin_id, full_name
FROM (
    SELECT origin_id, full_name, unnest(same_as) AS other FROM merged_api
    WHERE for_class IS NOT NULL
) AS merged
SEMI JOIN members
    ON members.snapshot_id = merged.other.snapshot_id AND members.full_name = merged.other.full_name

-- The known defaults of several libraries, for a comparison side by side. `used_in` is the library
-- or, if only one is chosen, its subpackage. Unless `for_libraries` lists them, with commas, those
-- are the ten with the most defaults. `name` is the parameter or, with `by_concept`, its concept.
-- grain: library, callable and parameter. `place` orders the values of `used_in`.
CREATE OR REPLACE MACRO compared_defaults(
    for_libraries := NULL, for_library := NULL, for_version := NULL, for_source := NULL,
    for_snapshot := NULL, by_concept := false, by_effective := false
) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT counted_id, choice, version, known_as, count(*) OVER () > 1 AS is_one_of_several
    FROM chosen_snapshots(for_library, for_version, for_source, for_snapshot)
    JOIN (SELECT snapshot_id, choice FROM labelled_snapshots) USING (snapshot_id)
    JOIN (SELECT DISTINCT library, project, known_as FROM releases) USING (library, project)
    WHERE for_libraries IS NULL OR choice IN string_split(for_libraries, ',')
),

uses AS MATERIALIZED (
    SELECT
        choice, version, known_as, public_name, param, value, number,
        CASE WHEN is_one_of_several THEN choice ELSE name_area(public_name) END AS used_in
    FROM chosen_params(
        for_library, for_version, for_source, NULL, for_snapshot, 'values',
        by_effective := by_effective
    )
    JOIN chosen ON counted_id = snapshot_id
    WHERE value IS NOT NULL
),

places AS (
    SELECT used_in, row_number() OVER (ORDER BY count(*) DESC, used_in) AS place
    FROM uses
    GROUP BY used_in
    QUALIFY place <= greatest(10, len(string_split(for_libraries, ',')))
),

named AS (
    SELECT *, param AS name FROM uses WHERE NOT by_concept::BOOLEAN
    UNION ALL
    SELECT DISTINCT uses.*, concept
    FROM uses
    JOIN concepts ON concepts.name = param AND kind = 'parameter'
    WHERE by_concept::BOOLEAN
        AND (concepts.library IS NULL OR list_contains(known_as, plain_name(concepts.library)))
)

SELECT
    name, used_in, choice AS library, version, public_name, param, value AS "default", number, place
FROM named
JOIN places USING (used_in)
ORDER BY name, place, public_name, param

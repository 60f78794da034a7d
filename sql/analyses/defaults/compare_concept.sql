-- One parameter side by side in several libraries, under whichever name each gives it. `param` and
-- `callable` are each a concept, or one of the names that the `concepts` table maps to a concept,
-- or else a plain name.
-- grain: library, callable and parameter.
CREATE OR REPLACE MACRO compare_concept(
    for_param, for_callable := NULL, for_library := NULL, for_version := NULL, for_source := NULL
) AS TABLE
WITH chosen AS (
    SELECT counted_id AS snapshot_id, library, version, version_key, distribution, known_as
    FROM chosen_snapshots(
        for_library := for_library, for_version := for_version, for_source := for_source
    )
    JOIN (SELECT DISTINCT library, project, known_as FROM releases) USING (library, project)
),

matching AS (
    SELECT
        chosen.* EXCLUDE (known_as), public_name, param, has_default, value, effective, number,
        description, overload
    FROM (FROM api UNION ALL BY NAME FROM merged_api) AS params
    JOIN chosen USING (snapshot_id)
    JOIN concept_names(for_param, 'parameter') AS wanted
        ON wanted.name = params.param
        AND (wanted.library IS NULL OR list_contains(known_as, plain_name(wanted.library)))
    WHERE CASE
        WHEN for_callable IS NULL THEN is_counted
        ELSE public_name IN (SELECT name FROM concept_names(for_callable, 'callable'))
    END
)

SELECT
    library, version, public_name, param, value, effective, description, has_default, number,
    distribution
FROM matching
QUALIFY row_number() OVER (
    PARTITION BY snapshot_id, public_name, param ORDER BY value IS NULL, overload
) = 1
ORDER BY library, version_key, public_name, param

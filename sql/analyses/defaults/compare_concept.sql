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

wanted AS MATERIALIZED (
    SELECT chosen.* EXCLUDE (known_as), name AS param
    FROM chosen
    JOIN concept_names(for_param, 'parameter') AS concept
        ON concept.library IS NULL OR list_contains(known_as, plain_name(concept.library))
),

matching AS (
    SELECT
        wanted.*, public_name, has_default, value, effective, number, description, overload
    FROM (
        FROM api
        JOIN (SELECT DISTINCT param FROM wanted) USING (param)
        JOIN (SELECT snapshot_id FROM chosen) USING (snapshot_id)
        UNION ALL BY NAME
        FROM merged_api
    )
    JOIN wanted USING (snapshot_id, param)
    WHERE CASE
        WHEN for_callable IS NULL THEN is_counted AND is_exported IS NOT false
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

-- The rows of compare_concept, with display values for the dashboard.
-- grain: library, callable and parameter.
CREATE OR REPLACE MACRO concept_uses(
    for_concept, for_callable := NULL, by_effective := false
) AS TABLE
SELECT
    library, distribution, version, concat_ws(' ', library, version) AS used_in, public_name, param,
    coalesce(
        merged_number(chosen, chosen_number), CASE WHEN NOT has_default THEN 'no default' END,
        'value unknown'
    ) AS "default",
    chosen_number AS number, nullif(effective, chosen) AS effective,
    shortened(description) AS description
FROM (
    SELECT
        *, CASE WHEN by_effective::BOOLEAN THEN effective ELSE value END AS chosen,
        try_cast(chosen AS DOUBLE) AS chosen_number
    FROM compare_concept(for_concept, for_callable := for_callable)
)

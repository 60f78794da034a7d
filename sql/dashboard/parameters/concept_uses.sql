-- The rows of compare_concept, with display values for the dashboard.
-- grain: library, callable and parameter.
CREATE OR REPLACE MACRO concept_uses(for_concept, for_callable := NULL) AS TABLE
SELECT
    library, distribution, version, concat_ws(' ', library, version) AS used_in, public_name, param,
    coalesce(value, CASE WHEN NOT has_default THEN 'no default' END, 'value unknown') AS "default",
    nullif(effective, value) AS effective, shortened(description) AS description
FROM compare_concept(for_concept, for_callable := for_callable)

-- The callables that take a given parameter, or have a given default, with display values.
-- grain: library, callable and parameter. `effective` is NULL unless it differs from the default
-- shown, and `annotation` is NULL if the input does not record annotations.
CREATE OR REPLACE MACRO param_uses(
    for_param := NULL, for_value := NULL, for_library := NULL, for_version := NULL,
    for_source := NULL, for_snapshot := NULL, by_effective := false
) AS TABLE
SELECT
    library, version, source, public_name, param,
    coalesce(value, state) AS "default",
    number,
    nullif(merged_number(effective, try_cast(effective AS DOUBLE)), value) AS effective,
    coalesce(resolved_annotation, CASE WHEN origin_source <> 'catalog' THEN 'not annotated' END)
        AS annotation,
    kind,
    array_to_string(shared_with, ', ') AS shared_with,
    name_area(public_name) AS area,
    state AS default_kind, choices, shortened(description) AS description, distribution
FROM chosen_params(
    for_library, for_version, for_source, NULL, for_snapshot, 'values', by_effective := by_effective
)
JOIN counted_releases USING (snapshot_id)
LEFT JOIN (
    SELECT snapshot_id AS origin_id, public_name, shared_with FROM shared_constructors
) USING (origin_id, public_name)
WHERE (for_param IS NULL OR param = for_param)
    AND (for_value IS NULL OR coalesce(value, state) = for_value)
ORDER BY library, public_name, param

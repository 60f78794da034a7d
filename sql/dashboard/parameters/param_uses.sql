-- The callables that take a given parameter, with display values for the dashboard.
-- grain: library and callable. `area` is the first two parts of the public name, not counting its
-- last part. `effective` is NULL unless it differs from the written default, and `annotation` is
-- NULL if the input does not record annotations.
CREATE OR REPLACE MACRO param_uses(
    for_param, for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
SELECT
    library, version, source, public_name,
    coalesce(value, state) AS "default",
    number,
    nullif(effective, value) AS effective,
    coalesce(resolved_annotation, CASE WHEN origin_source <> 'catalog' THEN 'not annotated' END)
        AS annotation,
    kind,
    array_to_string(shared_with, ', ') AS shared_with,
    array_to_string(string_split(public_name, '.')[:-2][:2], '.') AS area,
    state AS default_kind, choices, shortened(description) AS description, distribution
FROM chosen_params(for_library, for_version, for_source, NULL, for_snapshot, 'values')
JOIN counted_releases USING (snapshot_id)
LEFT JOIN (
    SELECT snapshot_id AS origin_id, public_name, shared_with FROM shared_constructors
) USING (origin_id, public_name)
WHERE param = for_param
ORDER BY library, public_name

-- A library's named public parameters, as statistics count them.
-- grain: callable and parameter name. `length` is the callable's histogram bin. `annotations` is
-- unknown if the input does not record any.
CREATE OR REPLACE MACRO library_params(
    for_library, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
SELECT
    public_name, param, state, coalesce(value, state) AS "default",
    coalesce(annotation, CASE WHEN origin_source <> 'catalog' THEN 'not annotated' END)
        AS annotation,
    CASE WHEN annotation IS NULL AND origin_source = 'catalog' THEN 'unknown' ELSE 'known' END
        AS annotations,
    module, length
FROM chosen_params(for_library, for_version, for_source, NULL, for_snapshot, 'values')
JOIN (
    SELECT public_name, min(length) AS length
    FROM library_callables(for_library, for_version, for_source, for_snapshot)
    GROUP BY public_name
) USING (public_name)
ORDER BY public_name, param

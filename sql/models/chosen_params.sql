-- The parameters that statistics count. Each named parameter counts once per callable, and *args
-- and **kwargs are excluded. With `by_effective`, `value`, `number` and `state` describe the value
-- that really applies. With `merge_numbers`, a whole number such as 1.0 is spelled 1.
-- grain: snapshot, callable and parameter name.
CREATE OR REPLACE MACRO chosen_params(
    for_library, for_version, for_source, for_module, for_snapshot, needs,
    for_subclass_of := NULL, api_only := true, by_effective := false, merge_numbers := true
) AS TABLE
WITH named AS (
    SELECT
        *,
        CASE WHEN by_effective::BOOLEAN THEN effective ELSE value END AS chosen_value,
        CASE
            WHEN NOT by_effective::BOOLEAN OR effective = value THEN number
            WHEN regexp_matches(effective, '^-?(\d|inf$)') THEN try_cast(effective AS DOUBLE)
        END AS chosen_number
    FROM chosen_api(
        for_library, for_version, for_source, for_module, for_snapshot, needs,
        for_subclass_of := for_subclass_of, api_only := api_only
    )
    WHERE is_counted
        AND param IS NOT NULL
        AND coalesce(kind, '') NOT IN ('var_positional', 'var_keyword')
)

SELECT
    snapshot_id, origin_id, source AS origin_source, module, public_name, param, kind, annotation,
    coalesce(resolved_annotation, annotation) AS resolved_annotation, has_default,
    CASE
        WHEN merge_numbers::BOOLEAN THEN merged_number(chosen_value, chosen_number)
        ELSE chosen_value
    END AS value,
    value_type, chosen_number AS number, effective, match, is_exported, choices, description,
    declared_by, effective_when,
    coalesce(deprecated, callable_deprecated) AS deprecated,
    CASE
        WHEN NOT has_default THEN 'no default'
        WHEN chosen_value IS NULL THEN 'value unknown'
        WHEN chosen_value = 'None' THEN 'None'
        ELSE 'value'
    END AS state
FROM named

-- The declared table `api`.
SELECT
    snapshot_id, snapshot_keys.library, version, source, public_name, overload,
    caller_position AS position, param, facts.kind, annotation, has_default, value, value_type,
    number, documented, effective, effective_from, effective_when, setting, resolved,
    CASE WHEN distinct_names.kind = 'class' THEN 'class' ELSE callable_kind END AS callable_kind,
    snapshot_id || ':' || (first_callable + ordinal) AS callable_id,
    full_name, module, preferred_name, is_inherited, is_primary,
    is_primary AND is_counted AS is_counted,
    facts.deprecated, former_name, warns_if_positional, choices, choices_evidence, choices_enforced,
    numeric_range, description, distinct_names.deprecated AS callable_deprecated, is_exported,
    resolved_annotation, declared_by
FROM snapshot_names
JOIN snapshot_keys USING (snapshot_key)
JOIN distinct_names USING (row_key)
JOIN signature_params AS facts USING (signature_key)
WHERE overload IS NOT NULL

-- The declared table `keywords`.
SELECT
    snapshot_id, snapshot_keys.library, version, source,
    snapshot_id || ':' || (first_callable + ordinal) AS callable_id,
    full_name, module, ordinal, param AS name, value, evidence, taken_by, annotation, has_default,
    value_type, number, documented, effective, effective_from, effective_when, setting, resolved,
    facts.deprecated, choices, choices_evidence, choices_enforced, numeric_range, description
FROM snapshot_callables
JOIN snapshot_keys USING (snapshot_key)
JOIN distinct_callables USING (row_key)
JOIN signature_params AS facts USING (signature_key, ordinal)
WHERE taken_by IS NOT NULL

-- The declared table `params`.
SELECT
    snapshot_id, snapshot_keys.library, version, source,
    snapshot_id || ':' || (first_callable + ordinal) AS callable_id,
    full_name, module, ordinal, position, param AS name, facts.kind, annotation, has_default,
    is_receiver, facts.deprecated, former_name, warns_if_positional, choices, choices_evidence,
    choices_enforced, numeric_range, description, resolved_annotation
FROM snapshot_callables
JOIN snapshot_keys USING (snapshot_key)
JOIN distinct_callables USING (row_key)
JOIN signature_params AS facts USING (signature_key, ordinal)
WHERE position IS NOT NULL

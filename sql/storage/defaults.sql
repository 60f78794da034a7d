-- The declared table `defaults`.
SELECT
    snapshot_id, snapshot_keys.library, version, source,
    snapshot_id || ':' || (first_callable + ordinal) AS callable_id,
    full_name, module, ordinal, facts.position, param, text, value, value_type, number, documented,
    effective, effective_from, effective_when, setting, resolved, effective_file, effective_line
FROM snapshot_callables
JOIN snapshot_keys USING (snapshot_key)
JOIN distinct_callables USING (row_key)
JOIN signature_params AS facts USING (signature_key, ordinal)
LEFT JOIN effective_lines
    ON effective_lines.snapshot_key = snapshot_callables.snapshot_key
    AND callable_number = first_callable + ordinal AND effective_lines.position = facts.position
WHERE value_type IS NOT NULL AND declared_by = 'signature'

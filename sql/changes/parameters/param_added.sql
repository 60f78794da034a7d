-- A parameter was added. This breaks existing calls if the parameter is required.
-- rule: param_added
SELECT
    subject, CASE WHEN now.is_required THEN 'breaking' ELSE 'info' END AS severity, param,
    coalesce(now.default_info.effective, now.default_info.value) AS new,
    now.default_info.value AS new_written,
    CASE WHEN now.is_required THEN 'omit' END AS affects,
    CASE
        WHEN now.is_required THEN 'required'
        WHEN now.is_injected THEN 'a decorator passes it'
        WHEN now.slot IN ('*', '**') THEN 'as ' || now.slot || param
    END AS note,
    CASE
        WHEN now.is_required
            AND (old_call.has_unknown_params OR old_call.has_args AND now.by_position)
            THEN 'calls may have passed it through *args'
        WHEN now.is_required AND old_call.source = 'source' AND new_call.source <> 'source'
            THEN 'the new input does not show whether a decorator passes it'
    END AS doubt
FROM diff_params
WHERE was IS NULL
UNION ALL
SELECT
    subject, 'info', param, coalesce(now.default_info.effective, now.default_info.value),
    now.default_info.value, NULL, 'through **kwargs', NULL
FROM diff_keywords
JOIN compared_pairs USING (pair)
WHERE was IS NULL AND now.declared_by IN ('body', 'typed_dict') AND older.has_details

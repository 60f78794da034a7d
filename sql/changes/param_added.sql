-- A new parameter. It breaks existing calls if it is required.
-- rule: param_added
CREATE OR REPLACE MACRO param_added(old_id, new_id) AS TABLE
SELECT
    public_name, if(now.is_required, 'breaking', 'info') AS severity, param,
    coalesce(now.fallback.effective, now.fallback.value) AS new, now.fallback.value AS new_written,
    if(now.is_required, 'leaving out', NULL) AS affects,
    CASE
        WHEN now.is_required THEN 'required'
        WHEN now.slot IN ('*', '**') THEN 'as ' || now.slot || param
    END AS note,
    if(
        now.is_required AND (old_call.is_vague OR old_call.has_args AND now.by_position),
        'calls may have passed it through *args', NULL
    ) AS doubt
FROM diff_params(old_id, new_id)
WHERE was IS NULL

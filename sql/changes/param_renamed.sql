-- A parameter has another name in the same place. That breaks the calls that pass it by keyword,
-- unless a decorator still takes the old name.
-- rule: param_renamed
CREATE OR REPLACE MACRO param_renamed(old_id, new_id) AS TABLE
SELECT
    public_name,
    if(was.by_keyword IS false OR now.former_name = was.param, 'info', 'breaking') AS severity,
    param, was.param AS old, now.param AS new,
    if(severity = 'breaking', 'passing by keyword', NULL) AS affects,
    if(now.former_name = was.param, 'the old name is still accepted', NULL) AS note,
    if(
        severity = 'breaking' AND new_call.has_kwargs AND NOT now.is_required,
        '**kwargs may take the old name', NULL
    ) AS doubt
FROM diff_params(old_id, new_id)
WHERE was.param <> now.param AND was.slot <> now.slot

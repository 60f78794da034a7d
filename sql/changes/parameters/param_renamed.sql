-- A parameter has a new name in the same position. This breaks calls that pass it by keyword,
-- unless a decorator, the signature or **kwargs still accepts the old name.
-- rule: param_renamed
WITH renamed AS (
    SELECT
        subject, param, was, now, new_call, coalesce(replacement, now.param) AS new,
        replacement IS NOT NULL OR coalesce(now.former_name = was.param, false)
        OR list_contains(new_call.keywords, was.param) AND NOT now.is_required AS is_still_accepted
    FROM diff_params
    WHERE was.param <> now.param AND was.slot <> now.slot OR replacement IS NOT NULL
)

SELECT
    subject,
    CASE
        WHEN was.by_keyword IS false OR is_still_accepted THEN 'info'
        ELSE 'breaking'
    END AS severity,
    param, param AS old, new,
    CASE WHEN severity = 'breaking' THEN 'pass_by_keyword' END AS affects,
    CASE WHEN is_still_accepted THEN 'the old name is still accepted' END AS note,
    CASE
        WHEN severity = 'breaking' AND new_call.has_kwargs AND NOT now.is_required
            THEN '**kwargs may accept the old name'
    END AS doubt
FROM renamed

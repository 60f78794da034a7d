-- Public parameters as statistics count them: once per callable, however many aliases, overloads
-- or inheriting classes it has. Where overloads differ, the first that shows a default speaks.
-- grain: snapshot, callable and parameter name.
SELECT
    snapshot_id, library, version, source, module, public_name, param, kind, annotation,
    has_default, value, value_type, number, effective
FROM api
WHERE is_counted AND param IS NOT NULL

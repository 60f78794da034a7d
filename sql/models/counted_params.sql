-- Public parameters as statistics count them: once per callable, no matter how many aliases,
-- overloads or subclasses it has. If overloads differ, the first one that shows a default is used.
-- grain: snapshot, callable and parameter name.
SELECT
    snapshot_id, library, version, source, module, public_name, param, kind, annotation,
    has_default, value, value_type, number, effective
FROM api
WHERE is_counted AND param IS NOT NULL

-- The parameters that audit rules examine: named, public and not deprecated, once per callable.
-- grain: callable and parameter name. `scope` is the package or class that exposes the callable.
WITH in_use AS (
    SELECT callable_id, owner FROM own_callables WHERE deprecated IS NULL
)

SELECT
    public_name AS name,
    regexp_replace(public_name, '\.[^.]*$', '') AS scope,
    regexp_extract(public_name, '[^.]*$') AS last_name,
    callable_id, full_name, callable_kind, module, owner, overload, position, param, kind,
    annotation, has_default, value, value_type, documented, effective, effective_from
FROM own_api
JOIN in_use USING (callable_id)
WHERE is_counted
    AND deprecated IS NULL
    AND param NOT LIKE '\_%' ESCAPE '\'
    AND coalesce(kind, '') NOT IN ('var_positional', 'var_keyword')

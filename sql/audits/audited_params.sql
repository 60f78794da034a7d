-- The parameters that an audit looks at: named, public and not deprecated, once for each callable.
-- grain: callable and parameter name. `scope` is the package or class that offers the callable.
CREATE OR REPLACE MACRO audited_params(id) AS TABLE
WITH retired AS (
    SELECT callable_id, name AS param FROM params WHERE snapshot_id = id AND deprecated IS NOT NULL
),

in_use AS (
    SELECT callable_id, owner FROM callables WHERE snapshot_id = id AND deprecated IS NULL
)

SELECT
    public_name AS name,
    regexp_replace(public_name, '\.[^.]*$', '') AS scope,
    regexp_extract(public_name, '[^.]*$') AS last_name,
    callable_id, full_name, callable_kind, module, owner, overload, position, param, kind,
    annotation, has_default, value, value_type, documented, effective, effective_from
FROM api
JOIN in_use USING (callable_id)
ANTI JOIN retired USING (callable_id, param)
WHERE snapshot_id = id
    AND is_primary
    AND param NOT LIKE '\_%' ESCAPE '\'
    AND coalesce(kind, '') NOT IN ('var_positional', 'var_keyword')
QUALIFY row_number() OVER (
    PARTITION BY public_name, param
    ORDER BY value IS NULL, has_default DESC, overload, position
) = 1

-- A callable that only forwards `*args, **kwargs` has the signature of the one that gets them.
-- grain: snapshot and wrapper.
SELECT
    wrapper.snapshot_key, wrapper.full_name,
    arg_min(wrapped.signature_key, wrapped.public_name) AS wrapped_key
FROM compared_callables AS wrapper
JOIN compared_names AS wrapped
    ON wrapped.snapshot_key = wrapper.snapshot_key AND wrapped.full_name = wrapper.wraps
WHERE wrapped.is_primary
GROUP BY wrapper.snapshot_key, wrapper.full_name

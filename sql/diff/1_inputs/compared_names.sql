-- The compared rows of `names`. Two rows with one `row_key` say the same.
-- grain: snapshot and public name.
SELECT
    snapshot_key, row_key, signature_key, is_primary, public_name, preferred_name, kind, target,
    via_module, via_class, module, full_name, is_inherited, deprecated
FROM snapshot_names
SEMI JOIN compared_snapshots USING (snapshot_key)
JOIN distinct_names USING (row_key)

-- The snapshots of `requested_pairs`, which is the diff's input: `pair`, `old_id` and `new_id`.
-- `has_details` is false for a dump, and for code that was read before sigmart recorded keywords,
-- dead names and deprecations. `platform` is that of the wheel, and NULL for any other input.
-- grain: snapshot.
SELECT
    snapshot_key, snapshot_id, library, version, source, is_complete, has_skipped, knows_warnings,
    python_version IS NOT NULL AS has_details,
    nullif(regexp_extract(origin, '-[^-/]*?(any|linux|macosx|win)[^-/]*\.whl$', 1), '') AS platform
FROM snapshot_identity
WHERE snapshot_id IN (SELECT unnest([old_id, new_id]) FROM requested_pairs)

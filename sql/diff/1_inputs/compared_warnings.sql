-- The compared rows of `warned_definitions`.
-- grain: snapshot, definition and warning or error.
SELECT
    snapshot_key, row_key, full_name, param, trigger, "values", condition, category, message,
    is_error
FROM snapshot_warned_definitions
SEMI JOIN compared_snapshots USING (snapshot_key)
JOIN distinct_warned_definitions USING (row_key)

-- A public name was added. The members of a new class or module are not listed separately.
-- rule: name_added
CREATE OR REPLACE MACRO name_added(old_id, new_id) AS TABLE
SELECT
    public_name, 'info' AS severity,
    CASE WHEN old_kind IN ('module', 'class', 'variable') THEN 'a ' || old_kind END AS note
FROM diff_removals(new_id, old_id)
-- Report unproven additions if the old snapshot is a catalog or a complete package. A name that a
-- partial cache or an unreadable module lacked is probably not new.
WHERE doubt IS NULL
    OR (SELECT source = 'catalog' OR is_complete FROM snapshots WHERE snapshot_id = old_id)
    AND NOT is_unread

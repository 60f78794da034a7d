-- A new public name. The members of a new class or module are left to that class or module.
-- rule: name_added
CREATE OR REPLACE MACRO name_added(old_id, new_id) AS TABLE
SELECT
    public_name, 'info' AS severity,
    CASE WHEN old_kind IN ('module', 'class', 'variable') THEN 'a ' || old_kind END AS note
FROM diff_removals(new_id, old_id)
-- A catalog's additions are worth seeing. What a cache or a broken module lacked is not news.
WHERE doubt IS NULL
    OR (SELECT source = 'catalog' OR is_complete FROM snapshots WHERE snapshot_id = old_id)
    AND NOT is_unread

-- A public name was added. The members of a new class or module are not listed separately.
-- rule: name_added
SELECT
    -pair AS pair, public_name, 'info' AS severity,
    CASE WHEN old_kind IN ('module', 'class', 'variable') THEN 'a ' || old_kind END AS note
FROM diff_removals
JOIN compared_pairs USING (pair)
-- Report unproven additions if the earlier release, which is `newer` in this direction, is a
-- catalog or a complete package. A name that a partial cache or an unreadable module lacked is
-- probably old.
WHERE pair < 0
    AND (doubt IS NULL OR (newer.source = 'catalog' OR newer.is_complete) AND NOT is_unread)

-- A class has an abstract method that used to be concrete or absent. A subclass that does not
-- implement it can no longer be instantiated.
-- rule: newly_abstract
SELECT
    pair, public_name, 'breaking' AS severity, 'subclass' AS affects, NULL AS note, NULL AS doubt
FROM diff_definitions
WHERE now.is_abstract AND NOT was.is_abstract
UNION ALL
SELECT -pair, public_name, 'breaking', 'subclass', 'a new method', doubt
FROM diff_removals
JOIN compared_pairs USING (pair)
SEMI JOIN compared_callables ON snapshot_key = old_key AND full_name = old_target AND is_abstract
WHERE pair < 0 AND via_class IS NOT NULL

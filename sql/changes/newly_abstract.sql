-- A class has an abstract method that used to be concrete or absent. A subclass that does not
-- implement it can no longer be instantiated.
-- rule: newly_abstract
CREATE OR REPLACE MACRO newly_abstract(old_id, new_id) AS TABLE
SELECT
    public_name, 'breaking' AS severity, 'subclass' AS affects, NULL AS note, NULL AS doubt
FROM diff_definitions(old_id, new_id)
WHERE now.is_abstract AND NOT was.is_abstract
UNION ALL
SELECT public_name, 'breaking', 'subclass', 'a new method', doubt
FROM diff_removals(new_id, old_id)
WHERE via_class IS NOT NULL
    AND old_target IN (SELECT full_name FROM callables WHERE snapshot_id = new_id AND is_abstract)

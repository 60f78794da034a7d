-- The changes between two snapshots, most severe first, as `sigmart diff` lists them. A change that
-- is not proven has the severity info, and `note` gives the reason.
-- grain: change to one definition. `names` lists every affected name, the preferred one first.
CREATE OR REPLACE MACRO snapshot_changes(old_id, new_id) AS TABLE
SELECT * EXCLUDE (pair, position, affects_code, doubt)
FROM pair_changes(old_id, new_id)
ORDER BY position

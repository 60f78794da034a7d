-- Adds to a diff the snapshot that has each name, which is the old one if the name is removed.
-- `listed` names a table with the columns of snapshot_changes, and `position`.
-- grain: change to one definition.
CREATE OR REPLACE MACRO linked_changes(listed, for_old_id, for_new_id) AS TABLE
SELECT
    name, names, change, severity, param, old, new, params, old_written, new_written, affects,
    is_proven, note,
    snapshots.library, snapshots.distribution, version, source, snapshot_id
FROM query_table(listed)
JOIN snapshots
    ON snapshot_id = CASE WHEN change = 'name_removed' THEN for_old_id ELSE for_new_id END
ORDER BY position

-- The changes between any two snapshots of one library.
-- grain: change to one definition.
CREATE OR REPLACE MACRO computed_changes(for_old_id, for_new_id) AS TABLE
WITH listed AS (
    SELECT *, row_number() OVER () AS position FROM snapshot_changes(for_old_id, for_new_id)
)

FROM linked_changes('listed', for_old_id, for_new_id)

-- The changes between two consecutive releases, from the `changes` table.
-- grain: change to one definition.
CREATE OR REPLACE MACRO stored_changes(for_stored_old, for_new_id) AS TABLE
WITH listed AS (FROM changes WHERE old_id = for_stored_old AND new_id = for_new_id)

FROM linked_changes('listed', for_stored_old, for_new_id)

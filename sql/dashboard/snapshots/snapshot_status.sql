-- The rows of `status` for one library or for all, each under its library_choice.
-- grain: snapshot.
CREATE OR REPLACE MACRO snapshot_status(for_library := NULL) AS TABLE
SELECT status.* REPLACE (choice AS library)
FROM status
JOIN snapshot_choices(for_library := for_library) USING (snapshot_id)
ORDER BY choice, version_key NULLS FIRST, status.source, origin

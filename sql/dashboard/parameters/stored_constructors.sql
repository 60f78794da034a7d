-- The rows of shared_constructors.
-- grain: snapshot and counted class that shares its constructor.
-- stored: The view reads the names of every snapshot, which takes longer than a parameter's page.
-- refresh: per snapshot
SELECT snapshot_id, public_name, shared_with FROM shared_constructors

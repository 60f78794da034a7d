-- Internal. A label that tells each input apart from the others of its library: its short name, or
-- its whole path if the short name is ambiguous.
-- grain: snapshot.
SELECT
    snapshot_id,
    CASE
        WHEN count(DISTINCT origin) OVER (PARTITION BY library, input_name(origin)) > 1 THEN origin
        ELSE input_name(origin)
    END AS input
FROM snapshots

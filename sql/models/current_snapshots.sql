-- The snapshot that stands for each library in statistics: the newest that knows default values.
-- grain: library.
SELECT snapshot_id, library, version, source, origin, knows_defaults
FROM snapshots
QUALIFY row_number() OVER (
    PARTITION BY library
    ORDER BY
        knows_defaults DESC,
        version_key DESC NULLS LAST,
        list_position(['source', 'griffe', 'mypy', 'catalog'], source),
        loaded_at DESC,
        snapshot_id
) = 1

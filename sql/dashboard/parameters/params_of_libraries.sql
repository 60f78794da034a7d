-- The uses of two parameter names in the release that a page shows, and in the newest release of
-- every other library.
-- grain: library, callable and parameter. `choice` is as in snapshot_choices.
CREATE OR REPLACE MACRO params_of_libraries(
    for_param, for_rival, for_library, for_version, for_source, for_snapshot,
    by_effective := false
) AS TABLE
WITH uses AS (
    SELECT *, true AS is_in_scope
    FROM chosen_params(
        for_library, for_version, for_source, NULL, for_snapshot, 'values',
        by_effective := by_effective
    )
    WHERE param IN (for_param, for_rival) AND for_library IS NOT NULL
    UNION ALL
    SELECT *, false
    FROM chosen_params(NULL, NULL, NULL, NULL, NULL, 'values', by_effective := by_effective)
    WHERE param IN (for_param, for_rival)
)

SELECT choice, origin_id, public_name, param, state, value
FROM uses
JOIN labelled_snapshots ON labelled_snapshots.snapshot_id = origin_id
WHERE is_in_scope OR choice NOT IN (
    SELECT choice FROM snapshot_choices(for_library := for_library) WHERE for_library IS NOT NULL
)

-- Adds to a diff the snapshot that has each name, which is the old one if the name is removed.
-- `listed` names a table with the columns of snapshot_changes, and `position`.
-- grain: change to one definition. `deprecated_first` is NULL unless it is a proven removal, and
-- `bump` unless the new snapshot is a later release.
CREATE OR REPLACE MACRO linked_changes(listed, for_old_id, for_new_id) AS TABLE
SELECT
    name, names, change, severity, param, old, new, params, old_written, new_written, affects,
    is_proven, note, file, line, was_deprecated,
    CASE
        WHEN (SELECT version_key FROM snapshots WHERE snapshot_id = for_old_id)
            < (SELECT version_key FROM snapshots WHERE snapshot_id = for_new_id) THEN bump
    END AS bump,
    file || coalesce(':' || line, '') AS location,
    CASE
        WHEN severity <> 'info' AND (
            change IN (
                'name_removed', 'param_removed', 'param_renamed', 'keyword_removed',
                'choice_removed'
            )
            OR change = 'param_kind_changed' AND affects IS NOT NULL
        ) THEN CASE was_deprecated WHEN true THEN 'yes' WHEN false THEN 'no' ELSE 'unknown' END
    END AS deprecated_first,
    nullif(concat_ws(
        '; ', note,
        CASE deprecated_first
            WHEN 'yes' THEN 'deprecated first' WHEN 'no' THEN 'not deprecated first'
        END
    ), '') AS remarks,
    snapshots.library, snapshots.distribution, version, source, snapshot_id
FROM query_table(listed)
JOIN snapshots
    ON snapshot_id = CASE WHEN change = 'name_removed' THEN for_old_id ELSE for_new_id END
ORDER BY position

-- The version that the library itself names for a row of `listed_changes`: in a docstring's note
-- on the parameter, or in a deprecation.
-- grain: change for which one version between the two releases is named.
WITH located AS MATERIALIZED (
    SELECT
        pair, position, change, name AS public_name, param, older.version AS old_version,
        newer.version AS new_version,
        CASE WHEN change LIKE '%_removed' THEN old_key ELSE new_key END AS snapshot_key
    FROM listed_changes
    JOIN compared_pairs USING (pair)
    WHERE change IN (
        'default_changed', 'param_added', 'newly_deprecated', 'name_removed', 'param_removed'
    )
),

notes AS (
    SELECT
        located.*, 'docstring' AS noted_by,
        unnest(CASE change
            WHEN 'param_added' THEN noted_additions(description)
            WHEN 'default_changed' THEN noted_default_changes(description)
        END) AS note
    FROM located
    JOIN compared_names USING (snapshot_key, public_name)
    JOIN signature_params USING (signature_key, param)
    WHERE contains(description, ' in version ')
    UNION ALL
    SELECT
        located.*, 'notice',
        CASE WHEN change = 'newly_deprecated' THEN since ELSE removal END
    FROM located
    JOIN compared_deprecations AS notices USING (snapshot_key, public_name)
    WHERE change NOT IN ('default_changed', 'param_added')
        AND (notices.param IS NOT DISTINCT FROM located.param)
)

SELECT
    pair, position, noted_version(list(note), old_version, new_version) AS noted_in,
    min(noted_by) AS noted_by
FROM notes
GROUP BY pair, position, old_version, new_version
HAVING noted_in IS NOT NULL

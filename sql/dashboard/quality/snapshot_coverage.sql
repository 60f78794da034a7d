-- How complete the information in each snapshot is.
-- grain: snapshot. The shares are fractions of `defaults`, which includes private callables.
CREATE OR REPLACE MACRO snapshot_coverage(for_library := NULL) AS TABLE
WITH default_counts AS (
    SELECT snapshot_id, count(*) AS total, count(value) AS valued, count(effective) AS resolved
    FROM defaults
    GROUP BY snapshot_id
),

unread AS (
    SELECT snapshot_id, count(*) AS modules FROM modules WHERE NOT is_read GROUP BY snapshot_id
)

SELECT
    label, input,
    CASE WHEN is_complete THEN 'whole package' ELSE 'may be partial' END AS extent,
    coalesce(unread.modules, 0) AS unread_modules,
    coalesce(total, 0) AS defaults,
    valued / total AS share_with_value,
    resolved / total AS share_with_effective
FROM snapshot_choices(for_library := for_library)
JOIN snapshots USING (snapshot_id)
LEFT JOIN default_counts USING (snapshot_id)
LEFT JOIN unread USING (snapshot_id)
ORDER BY place

-- When the defaults of a callable changed. Given a class, module or package, it lists everything
-- inside. `old` and `new` are the values that apply, where those are known. `changed` says how
-- exactly the release is known, and the change was released between the two dates.
-- grain: proven change to one default, between two consecutive loaded releases.
CREATE OR REPLACE MACRO default_changes(for_name, for_param := NULL) AS TABLE
WITH found AS (
    SELECT
        list_filter(names, lambda alias: is_under(alias, for_name))[1] AS public_name,
        param, old, new, old_id, new_id
    FROM changes
    WHERE change = 'default_changed' AND is_proven AND param = coalesce(for_param, param)
        AND public_name IS NOT NULL
),

notes AS (
    SELECT
        snapshot_id AS new_id, public_name, param,
        flatten(list(version_notes(description, 'Changed', 'default'))) AS noted
    FROM api
    WHERE is_under(public_name, for_name) AND contains(description, 'Changed in version')
    GROUP BY snapshot_id, public_name, param
)

SELECT
    public_name, param, old, new,
    describe_interval(
        old_version, new_version, previous_version, noted_version(noted, old_version, new_version)
    ) AS changed,
    old_released_at::DATE AS after_date, released_at::DATE AS by_date
FROM found
JOIN release_pairs USING (old_id, new_id)
JOIN (SELECT snapshot_id AS new_id, previous_version FROM snapshots) USING (new_id)
LEFT JOIN notes USING (new_id, public_name, param)
ORDER BY public_name, param, version_key

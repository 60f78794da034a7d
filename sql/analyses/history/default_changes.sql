-- When the defaults of a callable changed. Given a class, module or package, it lists everything
-- inside. `old` and `new` are the values that apply, where those are known. `changed_in` and
-- `changed_at` are the release and its date, or the best estimate unless `is_exact`; the change
-- lies between `after_date` and `by_date`. `evidence` says why a change is not proven.
-- grain: change to one default. A period in which a sentinel hides the value is not one of its own.
CREATE OR REPLACE MACRO default_changes(for_name, for_param := NULL) AS TABLE
WITH found AS MATERIALIZED (
    SELECT
        changes.*, project, version_key, old_released_at,
        list_filter(names, lambda alias: is_under(alias, for_name))[1] AS public_name
    FROM changes
    JOIN (SELECT new_id, project, version_key, old_released_at FROM release_pairs) USING (new_id)
    WHERE change = 'default_changed' AND param = coalesce(for_param, param)
        AND public_name IS NOT NULL
),

known AS MATERIALIZED (
    SELECT snapshot_id, public_name, param
    FROM api
    SEMI JOIN (FROM found WHERE NOT is_proven) USING (public_name, param)
    WHERE effective IS NOT NULL
),

sides AS (
    SELECT
        *, (old_id, public_name, param) IN (FROM known) AS knows_old,
        (new_id, public_name, param) IN (FROM known) AS knows_new
    FROM found
),

sequenced AS (
    SELECT
        *,
        lag(sides) OVER (PARTITION BY project, public_name, param ORDER BY version_key) AS entry
    FROM sides
),

-- A change to a sentinel and the next change, away from it, are one if the values differ.
linked AS (
    SELECT
        *,
        coalesce(
            NOT is_proven AND NOT knows_old AND knows_new AND old_written <> 'None'
            AND NOT entry.is_proven AND entry.knows_old AND entry.new_written = old_written
            AND entry.old <> new,
            false
        ) AS is_exit
    FROM sequenced
)

SELECT
    public_name, param,
    -- If both releases write the same, that says nothing of the value that applies.
    CASE
        WHEN is_exit THEN entry.old
        WHEN is_proven OR knows_old OR old_written <> new_written THEN old
    END AS old,
    CASE WHEN is_proven OR knows_new OR old_written <> new_written THEN new END AS new,
    describe_interval(old_version, new_version, changed_in, is_exact, noted_by) AS changed,
    (CASE WHEN is_exit THEN entry.old_released_at ELSE old_released_at END)::DATE AS after_date,
    released_at::DATE AS by_date, changed_in, changed_at, is_exact AND NOT is_exit AS is_exact,
    is_proven OR is_exit AS is_proven,
    CASE WHEN is_exit THEN 'written ' || old_written || ' from ' || entry.changed_in ELSE note END
        AS evidence
FROM linked
QUALIFY lead(is_exit) OVER (PARTITION BY project, public_name, param ORDER BY version_key)
    IS NOT true
ORDER BY public_name, param, version_key

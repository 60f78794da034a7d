-- Defaults that differ between two snapshots, as written or in effect, each with a verdict:
-- changed, respelled (it acts as before) or unproven.
-- grain: public name of the old snapshot, and parameter.
CREATE OR REPLACE MACRO diff_defaults(old_id, new_id) AS TABLE
WITH differing AS (
    SELECT public_name, param, was.fallback AS was, now.fallback AS now
    FROM diff_params(old_id, new_id)
    WHERE was.fallback.value <> now.fallback.value
        OR was.fallback.value = now.fallback.value
        AND was.fallback.effective IS DISTINCT FROM now.fallback.effective
),

new_definitions AS (
    SELECT full_name FROM callables WHERE snapshot_id = new_id
    UNION
    SELECT full_name FROM classes WHERE snapshot_id = new_id
    UNION
    SELECT full_name FROM variables WHERE snapshot_id = new_id AND alias_of IS NULL
),

compared AS (
    SELECT
        public_name, param, was, now,
        was.value = now.value OR coalesce(was.resolved = now.resolved, false)
        OR was.value_type = 'name' AND now.value_type = 'name'
        AND split_part(was.value, '.', -1) = split_part(now.value, '.', -1) AS is_spelt_alike,
        -- A class or function that moved within its library is still the same object.
        was.effective = now.effective
        OR regexp_full_match(was.effective || '.' || now.effective, '[A-Za-z_]\w*(\.[A-Za-z_]\w*)+')
        AND split_part(was.effective, '.', -1) = split_part(now.effective, '.', -1)
        AND split_part(was.effective, '.', 1) = split_part(now.effective, '.', 1)
        AND was.effective NOT IN (SELECT full_name FROM new_definitions) AS acts_alike,
        -- None in both, and only one side tells what it stands for.
        was.value = 'None' AND now.value = 'None'
        AND 'None' IN (was.effective, now.effective) AS is_one_sided
    FROM differing
),

judged AS (
    SELECT
        public_name, param, was, now,
        CASE
            WHEN acts_alike THEN if(is_spelt_alike, NULL, 'respelled')
            WHEN is_one_sided THEN if('body' IN (was.effective_from, now.effective_from), 'unproven', NULL)
            WHEN NOT acts_alike THEN 'changed'
            WHEN NOT is_spelt_alike THEN 'unproven'
            WHEN 'constant' IN (was.effective_from, now.effective_from) THEN 'unproven'
        END AS verdict
    FROM compared
)

SELECT
    public_name, param, verdict,
    coalesce(was.effective, was.value) AS old, coalesce(now.effective, now.value) AS new,
    was.value AS old_written, now.value AS new_written,
    was.effective_from AS old_from, now.effective_from AS new_from
FROM judged
WHERE verdict IS NOT NULL

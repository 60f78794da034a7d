-- Defaults that differ between two snapshots, as written or in effect, each with a verdict:
-- changed, respelled (it acts as before), unproven (a side is unknown), guessed (across a
-- rename), empty (None or an empty container on both sides) or passed_on (a flag against a None
-- that the body only hands on).
-- grain: public name of the old snapshot, and parameter.
CREATE OR REPLACE MACRO diff_defaults(old_id, new_id) AS TABLE
WITH differing AS (
    SELECT
        public_name, param, pair.was.fallback AS was, pair.now.fallback AS now,
        -- A name that shares only its place with the old one may be another parameter altogether.
        jaro_winkler_similarity(pair.was.slot, coalesce(pair.now.former_name, pair.now.slot)) < 0.7
        AND pair.was.slot <> pair.now.slot AND pair.was.by_keyword IS NOT false AS is_guessed
    FROM diff_params(old_id, new_id) AS pair
    WHERE pair.heir IS NULL AND (
        pair.was.fallback.value <> pair.now.fallback.value
        OR pair.was.fallback.value = pair.now.fallback.value
        AND pair.was.fallback.effective IS DISTINCT FROM pair.now.fallback.effective
    )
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
        public_name, param, was, now, is_guessed,
        was.value = now.value OR coalesce(was.resolved = now.resolved, false)
        OR was.value_type = 'name' AND now.value_type = 'name'
        AND split_part(was.value, '.', -1) = split_part(now.value, '.', -1) AS is_spelt_alike,
        -- A class or function that moved within its library is still the same object.
        was.effective = now.effective
        OR regexp_full_match(was.effective || '.' || now.effective, '[A-Za-z_]\w*(\.[A-Za-z_]\w*)+')
        AND split_part(was.effective, '.', -1) = split_part(now.effective, '.', -1)
        AND split_part(was.effective, '.', 1) = split_part(now.effective, '.', 1)
        AND was.effective NOT IN (SELECT full_name FROM new_definitions) AS acts_alike,
        -- A docstring is loose about 0 and 0.0, and may be wrong where the body was not understood.
        'docstring' IN (was.effective_from, now.effective_from)
        AND try_cast(was.effective AS DOUBLE) = try_cast(now.effective AS DOUBLE) AS is_same_number,
        was.value = now.value AND was.documented = now.documented
        AND was.effective_from <> now.effective_from
        AND 'docstring' IN (was.effective_from, now.effective_from) AS is_documented_alike,
        -- The usual cure for a mutable default.
        list_has_all(['None', '[]', '{}', '()', 'set()'], [was.effective, now.effective])
        AND was.effective <> now.effective AS is_empty_in_both,
        'passed_on' IN (was.effective_from, now.effective_from)
        AND list_has_any(['False', 'True', '0', ''''''], [was.effective, now.effective]) AS is_flag_for_none,
        -- None in both, and only one side tells what it stands for.
        was.value = 'None' AND now.value = 'None'
        AND 'None' IN (was.effective, now.effective) AS is_one_sided
    FROM differing
),

judged AS (
    SELECT
        public_name, param, was, now,
        CASE
            WHEN acts_alike OR is_same_number THEN CASE WHEN is_spelt_alike THEN NULL ELSE 'respelled' END
            WHEN is_one_sided AND is_empty_in_both THEN NULL
            WHEN is_one_sided THEN CASE WHEN 'body' IN (was.effective_from, now.effective_from) THEN 'unproven' END
            WHEN is_documented_alike THEN 'unproven'
            WHEN is_empty_in_both THEN 'empty'
            WHEN is_flag_for_none THEN 'passed_on'
            WHEN is_guessed AND NOT acts_alike THEN 'guessed'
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

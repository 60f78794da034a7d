-- Defaults whose written or effective value differs between two snapshots. `is_equivalent` is true
-- if only the spelling changed. Otherwise, `doubt` says why the change is not proven, and is NULL
-- if it is proven.
-- `forwarded_to` is the callable that declares the default, if the subject only forwards it.
-- grain: subject and parameter.
WITH paired AS (
    SELECT
        pair, subject, param, matched.was.default_info AS was, matched.now.default_info AS now,
        matched.now.notice,
        matched.was.choices AS old_choices, matched.now.choices AS new_choices,
        matched.was.by_keyword IS NOT false AND matched.was.slot <> matched.now.slot
        AND jaro_winkler_similarity(
            matched.was.slot, coalesce(matched.now.former_name, matched.now.slot)
        ) < diff_thresholds().similar_name AS shares_only_position,
        NULL AS forwarded_to, false AS is_only_documented
    FROM diff_params AS matched
    WHERE matched.replacement IS NULL
    UNION ALL
    SELECT
        pair, subject, param, was.default_info, now.default_info, now.notice, was.choices,
        now.choices, false,
        CASE WHEN now.declared_by = 'forwarding' THEN now.taken_by END,
        (was.declared_by = 'docstring') <> (now.declared_by = 'docstring')
    FROM diff_keywords
),

-- The parameters that callers have reason to pass in both releases.
lasting AS (
    SELECT subject, list(param) AS lasting_params
    FROM diff_params
    WHERE was IS NOT NULL AND now IS NOT NULL AND was.notice IS NULL AND now.notice IS NULL
    GROUP BY subject
),

differing AS MATERIALIZED (
    SELECT
        paired.*, old_key, new_key, newer.library,
        -- The same value applied only under a condition in one release, and always in the other.
        coalesce(
            was.effective = now.effective
            AND (was.effective_when IS NULL) <> (now.effective_when IS NULL)
            AND list_has_any(
                regexp_extract_all(coalesce(was.effective_when, now.effective_when), '\w+'),
                list_append(lasting_params, 'self')
            ),
            false
        ) AS differs_in_condition
    FROM paired
    LEFT JOIN lasting USING (subject)
    JOIN compared_pairs USING (pair)
    WHERE was.value <> now.value
        OR was.value = now.value AND was.effective IS DISTINCT FROM now.effective
),

aliases AS MATERIALIZED (
    SELECT snapshot_key, public_name AS name, target
    FROM compared_names
    WHERE public_name IN (SELECT unnest([was.effective, now.effective]) FROM differing)
),

-- If an effective value is a name, resolve it to its definition.
with_targets AS (
    SELECT
        differing.*, coalesce(earlier.target, was.effective) AS old_target,
        coalesce(later.target, now.effective) AS new_target, kept.target AS old_name_new_target
    FROM differing
    LEFT JOIN aliases AS earlier ON earlier.snapshot_key = old_key AND earlier.name = was.effective
    LEFT JOIN aliases AS later ON later.snapshot_key = new_key AND later.name = now.effective
    LEFT JOIN aliases AS kept ON kept.snapshot_key = new_key AND kept.name = was.effective
),

members AS MATERIALIZED (
    SELECT snapshot_key, full_name, min(value) AS value
    FROM compared_variables
    WHERE owner IS NOT NULL AND value IS NOT NULL
    GROUP BY snapshot_key, full_name
),

compared AS (
    SELECT
        pair, subject, param, was, now, notice, shares_only_position, forwarded_to,
        is_only_documented, differs_in_condition,
        NOT list_contains(new_choices, was.effective) AND NOT list_contains(old_choices, now.value)
        OR was.effective[1] = '''' AND translate(lower(was.effective), '-_', '')
        = translate(lower(now.effective), '-_', '') AS may_be_renamed,
        (subject, param) IN (SELECT (subject, param) FROM announced_changes) AS is_announced,
        -- The values of a call's arguments, without the callable and the keywords.
        list_transform(
            [was.effective, now.effective],
            lambda effect: regexp_replace(
                nullif(regexp_extract(effect, '^[\w.]+\((.+)\)$', 1), ''), '\b\w+=', '', 'g'
            )
        ) AS argument_lists,
        [was.effective, now.effective] AS effects,
        [was.effective_from, now.effective_from] AS origins,
        is_foreign_name(was.effective, library) AND now.effective <> 'None' AS is_old_foreign,
        is_foreign_name(now.effective, library) AND was.effective <> 'None' AS is_new_foreign,
        was.value = now.value OR coalesce(was.resolved = now.resolved, false)
        OR was.value_type = 'name' AND now.value_type = 'name'
        AND split_part(was.value, '.', -1) = split_part(now.value, '.', -1) AS has_same_spelling,
        CASE
            WHEN differs_in_condition AND was.value <> now.value THEN false
            WHEN was.effective = now.effective OR old_name_new_target = new_target THEN true
            -- A class or function that moved within its library.
            WHEN old_name_new_target IS NULL
                AND regexp_full_match(
                    old_target || '.' || new_target, '[A-Za-z_]\w*(\.[A-Za-z_]\w*)+'
                )
                AND split_part(old_target, '.', -1) = split_part(new_target, '.', -1)
                AND split_part(old_target, '.', 1) = split_part(new_target, '.', 1)
                AND (old_member.value IS NOT DISTINCT FROM new_member.value) THEN true
            -- A number was replaced by the enum member with that value, or the reverse.
            WHEN old_member.value = now.effective OR new_member.value = was.effective THEN true
            WHEN list_sort(effects) IN (['()', '[]'], ['0', 'False'], ['1', 'True']) THEN true
            -- Docstrings often do not distinguish 0 from 0.0.
            WHEN list_contains(origins, 'docstring')
                AND try_cast(was.effective AS DOUBLE) = try_cast(now.effective AS DOUBLE) THEN true
            -- None and a sentinel that is never replaced both mean that no argument was given.
            WHEN list_contains(origins, 'sentinel') AND list_contains(effects, 'None') THEN true
            ELSE false
        END AS is_equivalent,
        -- Both defaults are None, and only one snapshot shows which value replaces it.
        was.value = 'None' AND now.value = 'None'
            AND list_contains(effects, 'None') AS is_one_sided,
        origins[list_position(effects, 'None')] AS none_origin,
        -- The function gives None no meaning of its own.
        list_has_any(origins, ['passed_on', 'kept']) AS is_plain_none,
        is_false_value(was.effective) AND is_false_value(now.effective)
        AND was.effective <> now.effective AND (
            is_plain_none
            OR list_contains(effects, 'None') AND list_has_any(effects, ['[]', '{}', '()', 'set()'])
        ) AS is_empty_in_both
    FROM with_targets
    LEFT JOIN members AS old_member
        ON old_member.snapshot_key = old_key AND old_member.full_name = old_target
    LEFT JOIN members AS new_member
        ON new_member.snapshot_key = new_key AND new_member.full_name = new_target
)

SELECT
    pair, subject, param, is_equivalent, forwarded_to,
    CASE WHEN differs_in_condition THEN was.value ELSE coalesce(was.effective, was.value) END
        AS old,
    CASE WHEN differs_in_condition THEN now.value ELSE coalesce(now.effective, now.value) END
        AS new,
    was.value AS old_written, now.value AS new_written,
    CASE
        -- This placeholder is there only to warn of the change.
        WHEN was.value = '''warn''' AND was.effective IS NULL AND is_constant(now.effective)
            AND notice IS NULL THEN NULL
        WHEN was.effective IS NULL OR now.effective IS NULL OR is_one_sided
            THEN 'one effective value is unknown'
        WHEN was.value = now.value AND was.documented = now.documented
            AND list_contains(origins, 'docstring') AND origins[1] <> origins[2]
            THEN 'the docstring gives the same default in both releases'
        WHEN differs_in_condition AND now.effective_when IS NOT NULL
            THEN 'it is still ' || now.effective || ' if ' || now.effective_when
        WHEN is_only_documented THEN 'in one release, only the docstring gives the default'
        WHEN notice IS NOT NULL AND now.effective = 'None'
            THEN 'None may only mean that the deprecated argument was omitted'
        WHEN regexp_matches(notice, '\b(is (now )?(ignored|unused)|has no effect)([.;]|,? and|$)')
            THEN 'the new release ignores the parameter'
        WHEN may_be_renamed AND was.effective <> now.effective
            THEN 'it may be the same option under a new name'
        WHEN list_contains(origins, 'computed') AND NOT is_announced
            THEN 'None is replaced by a computed value, which may be the same'
        WHEN list_contains(effects, '''auto''') AND NOT is_announced
            AND was.effective[1] = '''' AND now.effective[1] = ''''
            THEN '''auto'' may choose the same value'
        WHEN NOT is_announced AND regexp_matches(
            array_to_string(effects, ' '), '(?i)(^| )''\W*(default|un(set|defined)|not.?set)\W*'''
        ) THEN 'one string may be a placeholder for the other value'
        WHEN starts_with(least(was.effective, now.effective), '''')
            AND 'b' || least(was.effective, now.effective) = greatest(was.effective, now.effective)
            THEN 'the same text as str and as bytes may have the same effect'
        WHEN was.effective <> now.effective AND (
            argument_lists[1] = argument_lists[2] OR list_count(argument_lists) = 1
            AND NOT list_contains(effects, 'None')
        ) THEN 'the object that the call makes may be the same'
        WHEN is_empty_in_both THEN 'both values are false, and may have the same effect'
        WHEN NOT is_announced AND (
            none_origin IN ('compiled', 'docstring')
            OR none_origin = 'passed_on' AND now.effective = 'None'
            OR is_plain_none AND list_has_any(effects, ['True', '''auto'''])
        ) THEN 'None is left to other code, which may give it the same effect'
        WHEN is_old_foreign AND is_constant(now.effective)
            OR is_new_foreign AND is_constant(was.effective)
            THEN 'the name from another library may have the same value'
        WHEN shares_only_position THEN 'the new name may be an unrelated parameter'
    END AS doubt
FROM compared
-- An unchanged spelling needs evidence of a change. A docstring that merely stops mentioning the
-- value is not evidence.
WHERE NOT has_same_spelling OR NOT is_equivalent AND CASE
    WHEN is_one_sided THEN list_has_any(origins, ['body', 'warning']) AND NOT is_empty_in_both
    ELSE was.effective <> now.effective OR list_contains(origins, 'constant')
END

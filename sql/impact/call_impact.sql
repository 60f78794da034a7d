-- The sites (calls, imports and other uses) in a scanned project that are affected by the changes
-- between two snapshots. By default it reads a stored scan; `sigmart impact` passes in-memory
-- tables instead. A row with a `doubt` has the severity info, and a person should check it. `keep`
-- is the argument that preserves the old behaviour, if one is known. `is_likely` marks the rows
-- with a doubt that probably break.
-- grain: site, change and parameter.
CREATE OR REPLACE MACRO call_impact(
    scan_id, old_id, new_id, site_table := 'call_sites', argument_table := 'call_arguments',
    change_table := 'computed_diff'
) AS TABLE
WITH computed_diff AS (FROM pair_changes(old_id, new_id)),

diff AS MATERIALIZED (
    SELECT
        row_number() OVER () AS change_id, name, names, change, param, params, old, new,
        stated_severity, affects, doubt, was_deprecated
    FROM affecting_changes(old_id, new_id, change_table)
),

-- A removed module has thousands of names, so the list must not be repeated for each of them.
changes AS MATERIALIZED (
    SELECT
        unnest(names) AS used_name, change_id, name, change, param, params, old, new,
        stated_severity, affects, doubt, was_deprecated
    FROM diff
),

sites AS (FROM query_table(site_table) WHERE snapshot_id = scan_id),

arguments AS (FROM query_table(argument_table) WHERE snapshot_id = scan_id),

old_params AS (
    SELECT
        public_name, overload, param, kind, preferred_name, value, effective, effective_from,
        effective_when, has_default
    FROM api
    WHERE snapshot_id = old_id AND public_name IN (SELECT public_name FROM sites)
),

new_api AS MATERIALIZED (
    SELECT
        public_name, param, position, kind, annotation, has_default, effective, effective_when,
        choices, declared_by, callable_id, deprecated
    FROM api
    WHERE snapshot_id = new_id AND public_name IN (
        SELECT unnest([public_name, preferred_name]) FROM old_params
        UNION SELECT name FROM sites
    )
),

new_params AS (FROM new_api WHERE coalesce(declared_by, 'signature') = 'signature'),

-- Parameters for which passing None in the new release may not restore the old behaviour.
unpassable_nones AS (
    SELECT public_name, param FROM old_params WHERE effective_from = 'computed'
    UNION
    SELECT public_name, param FROM new_params WHERE annotation IN ('bool', 'int', 'float', 'str')
),

calls AS (
    SELECT
        site_id, candidate, kind, name AS caller, public_name, overload, more_positional,
        more_keywords,
        public_name IN (
            SELECT public_name FROM new_params JOIN callables USING (callable_id)
            WHERE snapshot_id = new_id AND other_keywords = 'ignored'
        ) AS is_ignoring,
        -- If the name was removed, its parameter changes are listed under the preferred name.
        CASE
            WHEN public_name IN (SELECT public_name FROM new_params) THEN public_name
            ELSE preferred_name
        END AS subject
    FROM sites
    JOIN (SELECT DISTINCT public_name, overload, preferred_name FROM old_params)
        USING (public_name, overload)
),

held_values AS (
    SELECT
        calls.site_id, calls.candidate, old_params.param, count(passed_by) > 0 AS is_passed,
        min(CASE
            WHEN passed_by IN ('position', 'keyword') THEN coalesce(arguments.value, '...')
            WHEN passed_by IS NULL AND NOT (more_keywords OR more_positional) THEN old_params.value
        END) AS value,
        min(class_name) AS class_name
    FROM calls
    JOIN old_params USING (public_name, overload)
    LEFT JOIN arguments
        ON arguments.site_id = calls.site_id AND arguments.candidate = calls.candidate
        AND arguments.param = old_params.param
    WHERE old_params.kind NOT LIKE 'var%' AND old_params.param IS NOT NULL
    GROUP BY calls.site_id, calls.candidate, old_params.param
),

-- What the parameters hold in each call, for condition_holds.
call_values AS MATERIALIZED (
    SELECT
        site_id, candidate, list(param) FILTER (is_passed) AS passed,
        map_from_entries(list((param, {value: value, class_name: class_name}))) AS call_values
    FROM held_values
    GROUP BY site_id, candidate
),

-- The scan bound each call to the old signature. These are its positional arguments in the new one.
rebound AS (
    SELECT
        site_id, candidate, arguments.position, new_params.param, new_params.kind, has_default,
        arguments.param AS old_param
    FROM calls
    JOIN arguments USING (site_id, candidate)
    LEFT JOIN new_params
        ON new_params.public_name = calls.subject AND new_params.position <= arguments.position
        AND (
            new_params.kind = 'var_positional'
                OR new_params.kind LIKE 'positional%' AND new_params.position = arguments.position
        )
    WHERE passed_by = 'position' AND subject IN (SELECT public_name FROM new_params)
),

-- Calls in which one of those no longer has a parameter, or has one that a keyword also passes.
overflows AS (
    SELECT DISTINCT site_id, candidate
    FROM rebound
    WHERE kind IS NULL OR kind = 'positional_or_keyword' AND (site_id, candidate, param) IN (
        SELECT (site_id, candidate, param) FROM arguments WHERE passed_by = 'keyword'
    )
),

-- A property that is reported as removed although it is still defined raises when it is set.
remaining_properties AS (
    SELECT public_name AS name
    FROM names
    WHERE snapshot_id = old_id
        AND public_name IN (SELECT name FROM sites WHERE kind = 'assignment')
        AND target IN (
            SELECT full_name FROM callables WHERE snapshot_id = new_id AND kind = 'property'
        )
),

-- These can still be imported. They fail only where they are used.
raising_names AS (
    SELECT public_name
    FROM names
    WHERE snapshot_id = new_id AND target IN (
        SELECT full_name FROM dead_names WHERE snapshot_id = new_id AND evidence = 'only_raises'
    )
),

-- These forward *args to a callable with a stricter signature, which the diff has compared.
wrappers AS (
    SELECT public_name
    FROM names
    WHERE snapshot_id = new_id AND full_name IN (
        SELECT full_name FROM callables WHERE snapshot_id = new_id AND wraps IS NOT NULL
    )
),

defined_names AS (
    SELECT name, owner IS NOT NULL AS is_member FROM callables WHERE snapshot_id = new_id
    UNION ALL SELECT name, owner IS NOT NULL FROM variables WHERE snapshot_id = new_id
    UNION ALL SELECT name, false FROM classes WHERE snapshot_id = new_id
    UNION ALL SELECT pattern, true FROM uncertain_names
    WHERE snapshot_id = new_id AND reason = 'run_time_attribute'
),

uses AS (
    SELECT
        site_id, candidate, changes AS cause, changes.param,
        -- Assigning to a removed attribute still works, but no longer has an effect.
        CASE
            WHEN sites.kind = 'assignment' AND change = 'name_removed'
                AND sites.name NOT IN (SELECT name FROM remaining_properties) THEN 'silent'
            ELSE stated_severity
        END AS severity,
        doubt
    FROM sites
    JOIN changes ON changes.used_name = sites.name
    WHERE CASE sites.kind
        WHEN 'assignment' THEN affects = 'assign' OR change IN ('name_removed', 'newly_deprecated')
        WHEN 'string' THEN change = 'name_removed'
        WHEN 'forwarded' THEN false
        ELSE affects = 'any_use' OR affects = 'call' AND sites.kind = 'call'
    END
        -- Report only the first removed part of a dotted name.
        AND (change <> 'name_removed' OR CASE
            WHEN sites.name IN (FROM raising_names) THEN sites.kind <> 'import'
            ELSE is_lookup AND parent_name(sites.name) NOT IN (
                SELECT used_name FROM changes WHERE change = 'name_removed'
            )
        END)
        AND (change <> 'kind_changed' OR 'property' IN (old, new) AND sites.kind <> 'import')
),

unknown_receivers AS (
    SELECT site_id, candidate, changes, NULL, 'breaking', NULL
    FROM sites
    JOIN changes ON split_part(changes.used_name, '.', -1) = sites.name
    JOIN names ON names.snapshot_id = old_id AND names.public_name = changes.used_name
    WHERE sites.kind = 'unresolved' AND change = 'name_removed' AND names.via_class IS NOT NULL
        AND doubt IS NULL AND sites.name NOT IN (SELECT name FROM defined_names WHERE is_member)
),

by_keyword AS (
    SELECT
        site_id, candidate, changes, keyword,
        CASE WHEN change = 'param_removed' AND is_ignoring THEN 'silent' ELSE stated_severity END,
        CASE
            WHEN passed_by = 'maybe' THEN 'it is passed only on some code paths'
            WHEN change = 'param_removed' AND is_ignoring THEN NULL
            WHEN affects = 'pass_by_position' THEN '**kwargs may accept it'
            ELSE doubt
        END
    FROM calls
    JOIN changes ON changes.used_name = calls.subject
    JOIN arguments USING (site_id, candidate)
    WHERE keyword IS NOT NULL AND change <> 'warning_became_error'
        -- A parameter may live on as a keyword behind **kwargs.
        AND NOT (change = 'param_removed' AND (subject, keyword) IN (
            SELECT (public_name, param) FROM new_api WHERE declared_by <> 'signature'
        ))
        AND (
            affects IN ('pass', 'pass_by_keyword')
                OR change = 'param_removed' AND affects = 'pass_by_position'
        )
        AND list_has_any(changes.params, [arguments.param, keyword])
        AND (
            calls.kind <> 'forwarded'
                OR (caller, keyword) NOT IN (SELECT (public_name, param) FROM new_params)
        )
),

-- The arguments that now go to a new parameter. If that or the old one is required, or it is a star
-- parameter with a name of its own, it is taken for a rename.
newly_bound AS (
    SELECT
        site_id, candidate, position,
        rebound.kind = 'var_positional' OR NOT has_default OR (public_name, old_param) IN (
            SELECT (public_name, param) FROM old_params
            WHERE kind LIKE 'positional%' AND NOT has_default
        ) AS is_renamed
    FROM rebound
    JOIN calls USING (site_id, candidate)
    ANTI JOIN overflows USING (site_id, candidate)
    ANTI JOIN old_params
        ON old_params.public_name = calls.public_name AND old_params.param = rebound.param
        AND (old_params.kind = 'var_positional') = (rebound.kind = 'var_positional')
    WHERE ltrim(rebound.param, '_') <> 'args'
),

by_position AS (
    SELECT
        site_id, candidate, changes, arguments.param,
        CASE
            WHEN change = 'newly_deprecated' THEN stated_severity
            WHEN overflows.site_id IS NOT NULL THEN 'breaking'
            WHEN change = 'param_kind_changed' AND subject IN (FROM wrappers) THEN 'breaking'
            ELSE 'silent'  -- the argument still binds, but to a different parameter
        END,
        coalesce(doubt, CASE
            WHEN change = 'param_kind_changed' AND is_renamed IS NOT NULL
                THEN 'a new parameter has its position, and may mean the same'
        END)
    FROM calls
    JOIN changes ON changes.used_name = calls.subject
    JOIN arguments USING (site_id, candidate)
    LEFT JOIN overflows USING (site_id, candidate)
    LEFT JOIN newly_bound USING (site_id, candidate, position)
    WHERE NOT is_extra AND passed_by = 'position' AND affects IN ('pass', 'pass_by_position')
        AND list_contains(changes.params, arguments.param) AND change <> 'warning_became_error'
        AND (
            change <> 'param_removed' OR overflows.site_id IS NOT NULL
            OR doubt IS NULL AND is_renamed IS NOT true
        )
        -- A move concerns it only if it gets another parameter, and a deprecation only if not.
        AND CASE WHEN change IN ('param_moved', 'newly_deprecated') THEN (
            (site_id, candidate, arguments.position, arguments.param)
            IN (SELECT (site_id, candidate, position, param) FROM rebound WHERE param IS NOT NULL)
        ) = (change = 'newly_deprecated') ELSE true END
    QUALIFY arguments.position = min(arguments.position) OVER (
        PARTITION BY site_id, candidate, change_id
    )
),

-- The diff cannot know which arguments went to *args or **kwargs, but the call shows them.
extras AS (
    SELECT site_id, candidate, changes, arguments.param, 'breaking', NULL
    FROM calls
    JOIN changes ON changes.used_name = calls.subject
    JOIN arguments USING (site_id, candidate)
    LEFT JOIN overflows USING (site_id, candidate)
    LEFT JOIN new_api ON new_api.public_name = calls.subject AND new_api.param = arguments.param
    WHERE is_extra AND CASE passed_by
        WHEN 'position' THEN affects = 'extra_positional' AND overflows.site_id IS NOT NULL
        WHEN 'keyword' THEN affects = 'extra_keyword' AND new_api.param IS NULL
    END
),

by_value AS (
    SELECT
        site_id, candidate, changes, changes.param, 'breaking',
        CASE
            WHEN affects = 'pass' AND NOT coalesce(is_constant(value), false)
                THEN 'the error may spare this value'
            ELSE doubt
        END
    FROM calls
    JOIN changes ON changes.used_name = calls.subject
    JOIN arguments USING (site_id, candidate, param)
    WHERE affects = 'pass_value' AND value = old
        OR change = 'warning_became_error' AND affects = 'pass'
        AND passed_by <> 'maybe' AND is_false_value(value) IS NOT true
),

conditional_defaults AS (
    SELECT
        site_id, candidate, param,
        any_value(effective) FILTER (is_old) AS old_effect,
        any_value(effective) FILTER (NOT is_old) AS new_effect,
        any_value(effective_when) FILTER (is_old) AS old_when,
        any_value(effective_when) FILTER (NOT is_old) AS new_when
    FROM calls
    JOIN (
        SELECT public_name, param, effective, effective_when, true AS is_old FROM old_params
        UNION ALL SELECT public_name, param, effective, effective_when, false FROM new_api
    ) AS sides ON sides.public_name = CASE WHEN is_old THEN calls.public_name ELSE subject END
    GROUP BY site_id, candidate, param
    HAVING count(effective_when) > 0
),

-- A default with a condition has its effective value, unless the call passes what that tests.
conditions AS (
    SELECT
        conditional_defaults.*,
        coalesce(
            list_has_any(passed, regexp_extract_all(concat_ws(' ', old_when, new_when), '\w+')),
            false
        ) AS is_tested,
        condition_holds(old_when, call_values) AS old_holds,
        condition_holds(new_when, call_values) AS new_holds
    FROM conditional_defaults
    JOIN call_values USING (site_id, candidate)
),

omitted AS MATERIALIZED (
    SELECT
        calls.site_id, calls.candidate, changes, changes.param,
        CASE WHEN change = 'default_changed' THEN 'silent' ELSE stated_severity END,
        CASE
            WHEN arguments.passed_by = 'maybe' THEN 'it is passed only on some code paths'
            WHEN more_keywords THEN 'a ** argument may pass it'
            WHEN more_positional AND (old_params.kind IS DISTINCT FROM 'keyword_only')
                THEN 'a * argument may pass it'
            WHEN change <> 'default_changed' THEN coalesce(doubt, CASE
                WHEN calls.kind = 'partial' THEN 'the caller of the partial may pass it'
            END)
            WHEN (subject, changes.param) IN (
                SELECT (public_name, param) FROM new_api WHERE deprecated IS NOT NULL
            ) THEN 'the new release deprecates the parameter'
            WHEN subject IN (SELECT public_name FROM new_params)
                AND (subject, trim(changes.param, '_')) NOT IN (
                    SELECT (public_name, trim(param, '_')) FROM new_api WHERE param IS NOT NULL
                ) THEN 'the parameter has another name, and may be unrelated'
            WHEN try_cast(old AS DOUBLE) = try_cast(new AS DOUBLE)
                OR new = 'None' AND old = 'False' THEN 'both values may have the same effect'
            WHEN old[:2] IN ('(''', '[''') AND starts_with(new, rtrim(old, ',)]') || ',')
                THEN 'the list of names only grows'
            WHEN old_effect = new_effect AND old_holds <> new_holds THEN NULL
            WHEN old_effect = new_effect
                THEN 'it is ' || old_effect || ' in both if ' || coalesce(new_when, old_when)
            WHEN is_tested AND old_holds IS NOT true
                THEN 'that default applied only if ' || old_when
            WHEN is_tested AND new_holds IS NOT true
                THEN 'the new default applies only if ' || new_when
            ELSE doubt
        END AS omission_doubt
    FROM calls
    JOIN changes ON changes.used_name = calls.subject AND affects = 'omit'
    LEFT JOIN old_params
        ON old_params.public_name = calls.public_name AND old_params.overload = calls.overload
        AND old_params.param = changes.param
    LEFT JOIN arguments
        ON arguments.site_id = calls.site_id AND arguments.candidate = calls.candidate
        AND arguments.param = changes.param
    LEFT JOIN conditions
        ON conditions.site_id = calls.site_id AND conditions.candidate = calls.candidate
        AND conditions.param = changes.param
    WHERE calls.kind <> 'forwarded' AND coalesce(arguments.passed_by, 'maybe') = 'maybe'
        AND (old_params.param IS NOT NULL OR change = 'param_added')
        -- A new parameter may receive an argument that used to go to *args or to another name.
        AND NOT (change = 'param_added' AND (calls.site_id, calls.candidate, changes.param) IN (
            SELECT (site_id, candidate, param) FROM rebound WHERE kind LIKE 'positional%'
        ))
),

-- The calls that got a warning from the old release, and get none from the new one.
warned AS (
    SELECT
        calls.site_id, calls.candidate, changes, changes.param,
        CASE WHEN announces_change(message) THEN 'silent' ELSE 'breaking' END AS warned_severity,
        CASE
            WHEN condition_holds(condition, call_values) IS NULL
                THEN 'it warned only if ' || condition
            WHEN warned_severity = 'breaking' THEN 'the new release may still accept this value'
        END AS warned_doubt
    FROM calls
    JOIN changes ON changes.used_name = calls.subject AND change = 'warning_removed'
    JOIN warnings
        ON warnings.snapshot_id = old_id AND warnings.public_name = calls.subject
        AND message = changes.old AND warnings.param IS NOT DISTINCT FROM changes.param
    LEFT JOIN call_values USING (site_id, candidate)
    LEFT JOIN arguments
        ON arguments.site_id = calls.site_id AND arguments.candidate = calls.candidate
        AND arguments.param = changes.param AND passed_by <> 'maybe'
    WHERE calls.kind = 'call' AND CASE trigger
        WHEN 'value' THEN list_contains("values", value)
        WHEN 'passed' THEN passed_by IS NOT NULL AND is_false_value(value) IS NOT true
        WHEN 'omitted' THEN passed_by IS NULL AND NOT (more_keywords OR more_positional)
        ELSE true
    END
        -- Under an unknown condition, only an argument that is passed points to this call.
        AND coalesce(condition_holds(condition, call_values), trigger IN ('value', 'passed'))
        -- If a removal was announced, a name or parameter that is still there was reprieved.
        AND (
            warned_severity = 'silent'
            OR (trigger = 'value' OR trigger = 'call' AND condition IS NOT NULL)
            AND NOT EXISTS (
                FROM new_api
                WHERE new_api.public_name = calls.subject AND new_api.param = changes.param
                    AND list_contains(choices, arguments.value)
            )
        )
        AND NOT EXISTS (
            FROM (
                SELECT site_id, param FROM omitted WHERE omission_doubt IS NULL
                UNION ALL SELECT site_id, param FROM by_value
            ) AS reported
            WHERE reported.site_id = calls.site_id AND reported.param = changes.param
        )
),

matches AS (
    FROM uses
    UNION ALL FROM unknown_receivers
    UNION ALL FROM by_keyword
    UNION ALL FROM by_position
    UNION ALL FROM extras
    UNION ALL FROM by_value
    UNION ALL FROM omitted
    UNION ALL FROM warned
),

-- If a site has several candidate targets, it is certainly affected only if all of them are.
per_site AS (
    SELECT
        site_id, cause.change AS change, param, cause.old AS old, cause.new AS new,
        min(candidate) AS candidate, arg_min(cause, (candidate, cause.name)) AS cause,
        max(severity) AS severity, count(DISTINCT candidate) AS agreeing, min(doubt) AS doubt
    FROM matches
    GROUP BY site_id, cause.change, param, cause.old, cause.new
),

with_doubts AS (
    SELECT
        site_id, file, line, end_line, cell, cell_line, kind, sites.name AS used_name,
        CASE
            WHEN kind = 'unresolved' AND public_name IS NULL THEN cause.name
            WHEN kind = 'forwarded' OR change = 'name_removed' THEN sites.name
            ELSE coalesce(public_name, sites.name)
        END AS name,
        cause.change_id AS change_id, cause.doubt IS NULL AS is_proven, change, param, old, new,
        severity,
        list_contains(guards, 'release') AS is_checked,
        list_contains(guards, CASE
            WHEN kind = 'import' THEN 'ImportError'
            WHEN change = 'name_removed' THEN 'AttributeError'
            WHEN change IN ('choice_removed', 'warning_became_error') THEN 'ValueError'
            ELSE 'TypeError'
        END) AS is_handled,
        list_contains(guards, 'self_set') AND change = 'name_removed'
        AND (kind <> 'assignment' OR severity = 'silent') AS is_self_set,
        -- Whether the line fails if the change is real, and nothing suggests that it is not.
        NOT (is_checked OR is_handled) AND agreeing = candidates AND CASE
            WHEN kind IN ('unresolved', 'forwarded') OR cause.affects = 'omit' THEN false
            WHEN severity = 'silent' THEN false
            WHEN change = 'warning_removed' THEN starts_with(per_site.doubt, 'the new release')
            WHEN change = 'warning_became_error' THEN false
            WHEN is_proven AND per_site.doubt IS NULL THEN severity = 'breaking'
            -- A base class, a helper or a table of old names may provide what is still defined.
            WHEN change = 'name_removed' THEN new IS NULL AND (
                cause.was_deprecated OR ends_with(cause.doubt, 'it at run time')
                AND split_part(sites.name, '.', -1) NOT IN (SELECT name FROM defined_names)
            )
            -- A **kwargs that is new was probably added to take the keyword.
            WHEN change IN ('param_removed', 'param_renamed') THEN cause.was_deprecated
                OR public_name IN (SELECT public_name FROM old_params WHERE kind = 'var_keyword')
                AND public_name IN (SELECT public_name FROM new_params WHERE kind NOT LIKE 'var%')
            ELSE change <> 'newly_deprecated' AND cause.was_deprecated
        END AS would_fail,
        CASE
            WHEN change IN ('newly_deprecated', 'value_changed') THEN NULL
            WHEN is_checked THEN 'the code checks the library version before this line'
            WHEN severity <> 'silent' AND is_handled THEN 'the code handles the error'
            WHEN list_contains(guards, 'reassigned')
                THEN 'the name was assigned again, and may hold another class'
            WHEN kind = 'string' THEN 'the string may not be used as an import path'
            WHEN kind = 'unresolved' THEN 'the class of the object is unknown'
            WHEN agreeing < candidates THEN 'the object may belong to a class that did not change'
            ELSE doubt
        END AS doubt
    FROM per_site
    JOIN sites USING (site_id, candidate)
    WHERE change NOT IN ('newly_deprecated', 'value_changed')
        OR agreeing = candidates AND kind NOT IN ('import', 'unresolved')
)

SELECT
    site_id, file, line, end_line, cell, cell_line,
    CASE WHEN doubt IS NULL THEN severity ELSE 'info' END AS severity,
    name, names, change, param, old, new, is_proven, doubt,
    -- If the change is not proven, the old value may be a sentinel that cannot be passed.
    CASE
        WHEN starts_with(change, 'default_') AND is_proven
            AND (name, param) NOT IN (
                SELECT (public_name, param) FROM old_params WHERE effective_when IS NOT NULL
            )
            AND (
                old <> 'None'
                    OR (name, param) NOT IN (SELECT (public_name, param) FROM unpassable_nones)
            )
            THEN param || '=' || old
    END AS keep,
    doubt IS NOT NULL AND coalesce(would_fail, false)
    AND (SELECT source = 'source' FROM snapshots WHERE snapshot_id = new_id) AS is_likely
FROM with_doubts
JOIN (SELECT change_id, names FROM diff) USING (change_id)
-- If a removed name is reported at its import, do not report its uses in the same file.
WHERE NOT is_self_set AND (
    change <> 'name_removed' OR kind = 'import' OR (file, used_name) NOT IN (
        SELECT (file, used_name) FROM with_doubts WHERE change = 'name_removed' AND kind = 'import'
    )
)
ORDER BY site_id, change, param

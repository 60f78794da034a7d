-- The changes of defaults and the removals that a release announces, in a warning, a decorator or a
-- docstring. `name` keeps a callable, or all that a class or module holds. `change` is
-- default_changed, name_removed, param_removed or value_removed. `old`, `new` and `planned_for` are
-- NULL where they are not stated; for a removal, `new` is the replacement.
-- grain: release, definition and announced change.
CREATE OR REPLACE MACRO upcoming_changes(
    for_library := NULL, for_version := NULL, for_name := NULL, api_only := true
) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT unnest(own_ids) AS snapshot_id, library, version, version_key, distribution
    FROM chosen_snapshots(for_library := for_library, for_version := for_version)
),

named AS (
    SELECT
        snapshot_id, public_name, is_primary, is_inherited, full_name,
        CASE WHEN kind = 'class' THEN target ELSE coalesce(full_name, preferred_name) END
            AS definition
    FROM names
    SEMI JOIN chosen USING (snapshot_id)
    WHERE CASE
        WHEN for_name IS NULL THEN is_exported IS NOT false OR NOT api_only::BOOLEAN
        ELSE is_under(public_name, for_name)
    END
),

warned AS MATERIALIZED (FROM warnings JOIN (SELECT snapshot_id FROM chosen) USING (snapshot_id)),

-- Only the parameters that can matter, since grouping all of them is slow.
params AS MATERIALIZED (
    SELECT
        snapshot_id, public_name, param, min(value) AS written, min(effective) AS effective,
        any_value(choices) AS choices, min(description) AS description
    FROM (
        FROM api
        JOIN (SELECT snapshot_id FROM chosen) USING (snapshot_id)
        WHERE contains(description, ' will ')
        UNION ALL
        FROM api
        JOIN (SELECT DISTINCT snapshot_id, public_name, param FROM warned WHERE trigger = 'omitted')
            USING (snapshot_id, public_name, param)
    )
    WHERE has_default
    GROUP BY snapshot_id, public_name, param
),

notices AS MATERIALIZED (
    FROM deprecations JOIN (SELECT snapshot_id FROM chosen) USING (snapshot_id)
),

-- A warning says more surely than a docstring that the change is still to come.
about_defaults AS (
    SELECT snapshot_id, public_name, param, message, removal, true AS is_warning
    FROM warned
    WHERE trigger = 'omitted'
    UNION ALL
    SELECT
        snapshot_id, public_name, param,
        trim(regexp_extract(description, '(?:[^.]|\.\S)*(?i:default)(?:[^.]|\.\S)* will .*')),
        NULL, false
    FROM params
    WHERE regexp_matches(description, '(?i:default)(?:[^.]|\.\S)* will (be )?(chang|switch)')
),

parsed AS (
    SELECT
        about_defaults.*, written, effective, choices, release_numbers(version) AS present,
        announced_default(message) AS stated,
        regexp_extract(
            replace(message, '`', ''), '\b' || param || '=([^ ]+) will (become|be used|be the)', 1
        ) AS preferred,
        regexp_extract(message, '(?i)\bin \D{0,25}?(\d+\.\d+)[^.]* will ', 1) AS leading_version
    FROM about_defaults
    JOIN params USING (snapshot_id, public_name, param)
    JOIN chosen USING (snapshot_id)
),

-- A value in braces is computed, and a word that is no accepted value only describes one.
checked AS (
    SELECT
        *, CASE WHEN stated.old SIMILAR TO '[^{].*' THEN stated.old END AS old,
        list_filter(
            [stated.new, replace(preferred, '"', '''')],
            lambda one: one SIMILAR TO '[^{].*'
            AND (NOT starts_with(one, '''') OR is_warning AND stated.old <> ''
                OR list_contains(choices, one) IS NOT false)
        )[1] AS new,
        list_filter(
            [stated.version, leading_version, removal],
            lambda one: one <> '' AND release_numbers(one) > present
        )[1] AS planned_for
    FROM parsed
),

defaults AS (
    SELECT
        snapshot_id, public_name, param, 'default_changed' AS change,
        coalesce(min(old), min(effective) FILTER (effective IS DISTINCT FROM new), min(written))
            AS old,
        arg_max(new, is_warning) AS new, min(planned_for) AS planned_for,
        arg_max(message, (is_warning, new IS NOT NULL, message)) AS message
    FROM checked
    -- A docstring may still announce what has long happened.
    WHERE CASE
        WHEN is_warning
            THEN new IS NOT NULL OR regexp_matches(message, '(?i)default|future.* will |will chang')
        ELSE new <> written OR new IS NULL AND contains(message, 'deprecated')
    END
    GROUP BY snapshot_id, public_name, param
),

announced AS (
    FROM defaults
    UNION ALL
    SELECT
        snapshot_id, public_name, param,
        CASE WHEN param IS NULL THEN 'name_removed' ELSE 'param_removed' END,
        NULL, replacement, removal, message
    FROM notices
    ANTI JOIN (FROM defaults WHERE new IS NOT NULL) USING (snapshot_id, public_name, param)
    UNION ALL
    SELECT
        snapshot_id, public_name, param,
        CASE trigger
            WHEN 'value' THEN 'value_removed' WHEN 'passed' THEN 'param_removed'
            ELSE 'name_removed'
        END,
        unnest(coalesce("values", [NULL])), replacement, removal, message
    FROM warned
    ANTI JOIN (SELECT snapshot_id, public_name, param AS noticed FROM notices) AS notice
        ON notice.snapshot_id = warned.snapshot_id AND notice.public_name = warned.public_name
        AND coalesce(noticed, '') = coalesce(param, '')
    WHERE regexp_matches(message, '(?i)deprecated|removed|an error|raise') AND CASE trigger
        WHEN 'value' THEN regexp_matches(message, '\b' || param || '\b')
        -- Under a condition, it may be about only some of the values.
        WHEN 'passed' THEN regexp_matches(
            message, '\b' || param || '\W* (\w+ ){0,2}(is|are|has been) deprecated'
        )
        WHEN 'call' THEN condition IS NULL AND ends_with(helper, '.__init__')
    END
)

SELECT
    library, version, public_name AS name, param, change, old, new, planned_for, message,
    distribution
FROM announced
JOIN named USING (snapshot_id, public_name)
JOIN chosen USING (snapshot_id)
QUALIFY row_number() OVER (
    PARTITION BY
        library, distribution, version_key, param, change, old,
        coalesce(CASE WHEN param IS NOT NULL THEN full_name END, definition)
    ORDER BY is_primary DESC, is_inherited, length(public_name), public_name, message
) = 1
ORDER BY library, version_key, change, name, param, old

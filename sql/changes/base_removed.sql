-- A class no longer inherits from a public base class. For an exception or a warning the severity
-- is silent, because an `except` clause or a warning filter for the base class no longer matches
-- it. `old` is the nearest base class that was removed. The change is reported for the class that
-- lost the base, and not again for its subclasses.
-- rule: base_removed
WITH kept AS MATERIALIZED (
    SELECT pair, old_key, new_key, public_name, preferred_name, old_target, new_target
    FROM diff_names
    JOIN compared_pairs USING (pair)
    -- Sources follow bases to different depths, and a catalog has none.
    WHERE pair > 0 AND old_kind = 'class' AND new_kind = 'class'
        AND is_same_source AND newer.source <> 'catalog'
),

successors AS (
    SELECT
        pair, old_target AS base, min(preferred_name) AS display_name, list(new_target) AS targets
    FROM kept
    GROUP BY pair, old_target
),

ancestors AS MATERIALIZED (
    SELECT snapshot_key, full_name, base, mro_position, is_own IS NULL AS is_external
    FROM (
        SELECT
            snapshot_key, full_name, unnest(mro) AS base,
            generate_subscripts(mro, 1) AS mro_position
        FROM compared_classes
    )
    LEFT JOIN (
        SELECT DISTINCT snapshot_key, full_name AS base, true AS is_own FROM compared_classes
    ) USING (snapshot_key, base)
),

old_bases AS (
    SELECT
        snapshot_key AS old_key, full_name AS old_target, base, mro_position, is_external,
        is_external AND regexp_matches(base, '(Error|Exception|Warning)$') AS is_external_exception,
        bool_or(is_external_exception) OVER (PARTITION BY snapshot_key, full_name) AS is_exception
    FROM ancestors
),

new_mros AS (
    SELECT
        snapshot_key AS new_key, full_name AS new_target, list(base) AS mro,
        flatten(list(caught_as)) AS caught_as,
        min(base) FILTER (is_external AND NOT regexp_matches(base, '^(builtins|abc)\.|\.Generic$'))
            AS unread_base,
        -- An unresolved base may inherit from one of this library's classes, unless it is known to
        -- belong to another library.
        bool_or(
            is_external AND (base = 'typing.Any' OR is_under(base, split_part(full_name, '.', 1)))
        )
            AS may_inherit_library_class
    FROM ancestors
    JOIN (SELECT base, caught_as_classes(base) AS caught_as FROM ancestors GROUP BY base)
        USING (base)
    GROUP BY snapshot_key, full_name
),

removed_bases AS MATERIALIZED (
    SELECT
        pair, public_name, new_target, base, mro_position, mro, is_exception,
        coalesce(successors.display_name, regexp_replace(base, '^builtins\.', '')) AS display_name,
        CASE WHEN is_external OR may_inherit_library_class THEN now.unread_base END AS unread_base
    FROM kept
    JOIN old_bases USING (old_key, old_target)
    JOIN new_mros AS now USING (new_key, new_target)
    LEFT JOIN successors USING (pair, base)
    WHERE mro_position > 1 AND NOT list_contains(caught_as, base) AND CASE
        WHEN is_external THEN is_external_exception
        ELSE NOT list_has_any(mro, targets) AND targets IS NOT NULL
    END
),

inherited AS (
    SELECT pair, subclass.public_name, base
    FROM (
        SELECT pair, public_name, base, unnest(mro) AS ancestor, new_target FROM removed_bases
    ) AS subclass
    JOIN (SELECT pair, base, new_target AS ancestor FROM removed_bases) USING (pair, base, ancestor)
    WHERE ancestor <> subclass.new_target
)

SELECT
    pair, public_name, CASE WHEN is_exception THEN 'silent' ELSE 'info' END AS severity,
    arg_min(display_name, mro_position) AS old,
    CASE WHEN is_exception THEN 'catch' ELSE 'isinstance' END AS affects,
    CASE
        WHEN is_exception
            THEN 'no longer caught as ' || string_agg(display_name, ', ' ORDER BY mro_position)
    END AS note,
    CASE
        WHEN count(unread_base) = count(*) THEN min(unread_base) || ' may inherit from it'
    END AS doubt
FROM removed_bases
ANTI JOIN inherited USING (pair, public_name, base)
-- Report an unproven removal only for exceptions. It would otherwise appear whenever a base class
-- moves within another library or a module cannot be read.
WHERE is_exception OR unread_base IS NULL
GROUP BY pair, public_name, is_exception

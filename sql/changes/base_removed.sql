-- A class no longer inherits from a public base class. For an exception or a warning the severity
-- is silent, because an `except` clause or a warning filter for the base class no longer matches
-- it. `old` is the nearest base class that was removed. The change is reported for the class that
-- lost the base, and not again for its subclasses.
-- rule: base_removed
CREATE OR REPLACE MACRO base_removed(old_id, new_id) AS TABLE
WITH kept AS (
    SELECT public_name, preferred_name, old_target, new_target
    FROM diff_names(old_id, new_id)
    -- Sources follow bases to different depths, and a catalog has none.
    WHERE old_kind = 'class' AND new_kind = 'class' AND (
        SELECT count(DISTINCT source) = 1 AND min(source) <> 'catalog'
        FROM snapshots WHERE snapshot_id IN (old_id, new_id)
    )
),

successors AS (
    SELECT old_target AS base, min(preferred_name) AS display_name, list(new_target) AS targets
    FROM kept
    GROUP BY old_target
),

class_mros AS (
    SELECT snapshot_id, full_name, mro FROM classes WHERE snapshot_id IN (old_id, new_id)
),

ancestors AS (
    SELECT
        snapshot_id, full_name, base, mro_position,
        (snapshot_id, base) NOT IN (SELECT (snapshot_id, full_name) FROM class_mros) AS is_external
    FROM (
        SELECT
            snapshot_id, full_name, unnest(mro) AS base, generate_subscripts(mro, 1) AS mro_position
        FROM class_mros
    )
),

exceptions AS (
    SELECT full_name
    FROM ancestors
    WHERE snapshot_id = old_id AND is_external
        AND regexp_matches(base, '(Error|Exception|Warning)$')
),

new_mros AS (
    SELECT
        full_name, list(base) AS mro, flatten(list(caught_as_classes(base))) AS caught_as,
        min(base) FILTER (is_external AND NOT regexp_matches(base, '^(builtins|abc)\.|\.Generic$'))
            AS unread_base,
        -- An unresolved base may inherit from one of this library's classes, unless it is known to
        -- belong to another library.
        bool_or(
            is_external AND (base = 'typing.Any' OR is_under(base, split_part(full_name, '.', 1)))
        )
            AS may_inherit_library_class
    FROM ancestors
    WHERE snapshot_id = new_id
    GROUP BY full_name
),

removed_bases AS (
    SELECT
        kept.public_name, kept.new_target, was.base, was.mro_position, now.mro,
        coalesce(
            successors.display_name, regexp_replace(was.base, '^builtins\.', '')
        ) AS display_name,
        kept.old_target IN (FROM exceptions) AS is_exception,
        CASE
            WHEN was.is_external OR now.may_inherit_library_class THEN now.unread_base
        END AS unread_base
    FROM kept
    JOIN ancestors AS was ON was.snapshot_id = old_id AND was.full_name = kept.old_target
    JOIN new_mros AS now ON now.full_name = kept.new_target
    LEFT JOIN successors USING (base)
    WHERE was.mro_position > 1 AND NOT list_contains(now.caught_as, was.base) AND CASE
        WHEN was.is_external THEN regexp_matches(was.base, '(Error|Exception|Warning)$')
        ELSE NOT list_has_any(now.mro, successors.targets) AND successors.base IS NOT NULL
    END
),

inherited AS (
    SELECT subclass.public_name, base
    FROM (
        SELECT public_name, base, unnest(mro) AS ancestor, new_target FROM removed_bases
    ) AS subclass
    JOIN (SELECT base, new_target AS ancestor FROM removed_bases) USING (base, ancestor)
    WHERE ancestor <> subclass.new_target
)

SELECT
    public_name, CASE WHEN is_exception THEN 'silent' ELSE 'info' END AS severity,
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
ANTI JOIN inherited USING (public_name, base)
-- Report an unproven removal only for exceptions. It would otherwise appear whenever a base class
-- moves within another library or a module cannot be read.
WHERE is_exception OR unread_base IS NULL
GROUP BY public_name, is_exception

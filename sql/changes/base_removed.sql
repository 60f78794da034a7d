-- A class no longer derives from one that callers can name. For an exception or a warning that is
-- silent, since an `except` or a filter for the base now lets it through. `old` is the nearest base
-- that was lost. A loss that a class only inherits is left to its ancestor.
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
    SELECT old_target AS base, min(preferred_name) AS shown, list(new_target) AS targets
    FROM kept
    GROUP BY old_target
),

lineages AS (
    SELECT snapshot_id, full_name, mro FROM classes WHERE snapshot_id IN (old_id, new_id)
),

ancestors AS (
    SELECT
        snapshot_id, full_name, base, place,
        (snapshot_id, base) NOT IN (SELECT (snapshot_id, full_name) FROM lineages) AS is_outside
    FROM (
        SELECT snapshot_id, full_name, unnest(mro) AS base, generate_subscripts(mro, 1) AS place
        FROM lineages
    )
),

exceptions AS (
    SELECT full_name
    FROM ancestors
    WHERE snapshot_id = old_id AND is_outside AND regexp_matches(base, '(Error|Exception|Warning)$')
),

new_lineages AS (
    SELECT
        full_name, list(base) AS mro, flatten(list(diff_catchers(base))) AS caught_as,
        min(base) FILTER (is_outside AND NOT regexp_matches(base, '^(builtins|abc)\.|\.Generic$'))
            AS unread_base,
        -- Another library's class does not derive from one of this library.
        bool_or(is_outside AND (base = 'typing.Any' OR is_under(base, split_part(full_name, '.', 1))))
            AS may_hide_own
    FROM ancestors
    WHERE snapshot_id = new_id
    GROUP BY full_name
),

losses AS (
    SELECT
        kept.public_name, kept.new_target, was.base, was.place, now.mro,
        coalesce(successors.shown, regexp_replace(was.base, '^builtins\.', '')) AS shown,
        kept.old_target IN (FROM exceptions) AS is_exception,
        CASE WHEN was.is_outside OR now.may_hide_own THEN now.unread_base END AS unread_base
    FROM kept
    JOIN ancestors AS was ON was.snapshot_id = old_id AND was.full_name = kept.old_target
    JOIN new_lineages AS now ON now.full_name = kept.new_target
    LEFT JOIN successors USING (base)
    WHERE was.place > 1 AND NOT list_contains(now.caught_as, was.base) AND CASE
        WHEN was.is_outside THEN regexp_matches(was.base, '(Error|Exception|Warning)$')
        ELSE NOT list_has_any(now.mro, successors.targets) AND successors.base IS NOT NULL
    END
),

inherited AS (
    SELECT heir.public_name, base
    FROM (SELECT public_name, base, unnest(mro) AS ancestor, new_target FROM losses) AS heir
    JOIN (SELECT base, new_target AS ancestor FROM losses) USING (base, ancestor)
    WHERE ancestor <> heir.new_target
)

SELECT
    public_name, CASE WHEN is_exception THEN 'silent' ELSE 'info' END AS severity,
    arg_min(shown, place) AS old,
    CASE WHEN is_exception THEN 'catching' ELSE 'isinstance' END AS affects,
    CASE WHEN is_exception THEN 'no longer caught as ' || string_agg(shown, ', ' ORDER BY place) END AS note,
    CASE WHEN count(unread_base) = count(*) THEN min(unread_base) || ' may derive from it' END AS doubt
FROM losses
ANTI JOIN inherited USING (public_name, base)
-- Such a doubt arises whenever a base moves within another library or a module cannot be read.
WHERE is_exception OR unread_base IS NULL
GROUP BY public_name, is_exception

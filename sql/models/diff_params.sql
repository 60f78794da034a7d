-- The parameters of every public name whose signature differs between two snapshots, side by side.
-- `was` and `now` are rows of diff_signatures, or NULL where that side lacks the parameter. Both are
-- set for a rename: one that a decorator declares, or another name in the same place with the same
-- type of default.
-- `heir` is the new parameter that has taken over from one that is kept as a keyword.
-- `old_call` and `new_call` describe the whole signature.
-- grain: public name of the old snapshot, and parameter.
CREATE OR REPLACE MACRO diff_params(old_id, new_id) AS TABLE
WITH sides AS (
    SELECT
        subject, names, is_new, source, slot, position,
        {
            slot: slot, param: param, position: position, positions: positions, kind: kind,
            by_position: by_position, by_keyword: by_keyword, is_required: is_required,
            annotation: annotation, fallback: fallback, overloads: overloads,
            former_name: former_name, notice: notice, is_supplied: is_supplied
        } AS side
    FROM diff_signatures(old_id, new_id)
),

calls AS (
    SELECT
        subject, any_value(names) AS names, is_new,
        {
            has_args: bool_or(slot IS NOT DISTINCT FROM '*'),
            keywords: list(slot) || list(side.former_name),
            has_kwargs: bool_or(slot IS NOT DISTINCT FROM '**'),
            has_supplied: bool_or(side.is_supplied),
            source: any_value(source),
            -- It does not tell what it takes: it has only *args and **kwargs, a name was lost, or
            -- a catalog gives no parameter, as it also does where the documents show no signature.
            is_vague: count(*) FILTER (slot IN ('*', '**')) = count(*)
                OR bool_or(slot IS NULL AND (position IS NOT NULL OR source = 'catalog'))
        } AS call
    FROM sides
    GROUP BY subject, is_new
),

whole AS (
    SELECT
        subject, any_value(names) AS names,
        any_value(call) FILTER (NOT is_new) AS old_call, any_value(call) FILTER (is_new) AS new_call
    FROM calls
    GROUP BY subject
),

by_name AS (
    SELECT
        subject, slot, min(position) AS position,
        any_value(side) FILTER (NOT is_new) AS was, any_value(side) FILTER (is_new) AS now
    FROM sides
    WHERE slot IS NOT NULL
    GROUP BY subject, slot
),

unmatched AS (
    SELECT
        subject, position, was, now, coalesce(now.former_name, slot) AS old_slot,
        count(*) OVER (PARTITION BY subject, old_slot) = 2 AS is_declared
    FROM by_name
    WHERE (was IS NULL OR now IS NULL) AND slot NOT IN ('*', '**')
),

by_place AS (
    SELECT subject, is_declared, any_value(was) AS was, any_value(now) AS now
    FROM unmatched
    GROUP BY subject, is_declared, CASE WHEN is_declared THEN old_slot ELSE position::VARCHAR END
),

-- Names that went and came and look alike. Neither is a rename of whatever else has its place.
lookalikes AS (
    SELECT subject, unnest([lost.position, gained.position]) AS position
    FROM unmatched AS lost
    JOIN unmatched AS gained USING (subject)
    WHERE jaro_winkler_similarity(lost.was.slot, gained.now.slot) > 0.9
),

renames AS (
    SELECT subject, was, now
    FROM by_place
    WHERE is_declared AND was IS NOT NULL OR was.overloads = 1 AND now.overloads = 1 AND (
        was.kind = 'positional_only' AND now.by_position AND NOT (was.is_supplied OR now.is_supplied)
        OR was.is_required = now.is_required
        AND was.fallback.value_type IS NOT DISTINCT FROM now.fallback.value_type
        AND coalesce(list_has_any(type_words(was.annotation), type_words(now.annotation)), true)
        -- A place means nothing to a keyword, so there the names must be alike too.
        AND (
            coalesce(was.by_position AND now.by_position, true)
            OR jaro_winkler_similarity(was.slot, now.slot) > 0.7
        )
        AND (jaro_winkler_similarity(was.slot, now.slot) > 0.9 OR (subject, was.position) NOT IN (
            SELECT (subject, position) FROM lookalikes
        ))
    )
),

-- A rename in two steps: a new name takes the place, and the old one stays on as a keyword.
handovers AS (
    SELECT subject, old_name.slot, new_name.now.param AS heir
    FROM (SELECT subject, slot, was, now, was.position FROM by_name WHERE was.by_position) AS old_name
    JOIN (SELECT subject, position, now FROM by_name WHERE was IS NULL) AS new_name USING (subject, position)
    WHERE new_name.now.by_position AND old_name.now.by_keyword AND NOT old_name.now.is_required
        AND (
            old_name.now.notice IS NOT NULL AND old_name.was.notice IS NULL
            OR old_name.was.is_required AND NOT new_name.now.is_required
        )
),

paired AS (
    SELECT subject, was, now, NULL AS heir FROM renames
    UNION ALL
    SELECT subject, was, now, heir
    FROM by_name
    LEFT JOIN handovers USING (subject, slot)
    ANTI JOIN (SELECT subject, unnest([was.slot, now.slot]) AS slot FROM renames) USING (subject, slot)
)

SELECT
    unnest(names) AS public_name, coalesce(was.param, now.param, was.slot, now.slot) AS param,
    was, now, heir, old_call, new_call
FROM paired
JOIN whole USING (subject)

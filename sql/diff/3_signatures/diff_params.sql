-- The old and new parameters of every subject, without the keywords behind **kwargs.
-- `was` and `now` are rows of diff_signatures, or NULL if that snapshot lacks the parameter. Both
-- are set for a rename, which is either declared by a decorator or inferred from a new name in the
-- same position with the same type of default. `replacement` is the new parameter that took the
-- position of one that is still accepted as a keyword. `old_call` and `new_call` describe the whole
-- signature.
-- grain: subject and parameter.
WITH sides AS (
    SELECT
        subject, is_new, source, slot, position, other_keywords, is_keyword,
        {
            slot: slot, param: param, position: position, positions: positions, kind: kind,
            by_position: by_position, by_keyword: by_keyword, is_required: is_required,
            annotation: annotation, default_info: default_info, overloads: overloads,
            former_name: former_name, notice: notice, deprecates_position: deprecates_position,
            is_injected: is_injected, choices: choices, choices_evidence: choices_evidence,
            choices_enforced: choices_enforced
        } AS side
    FROM diff_signatures
),

calls AS (
    SELECT
        subject, is_new,
        {
            has_args: bool_or(slot IS NOT DISTINCT FROM '*'),
            keywords: list(slot) || list(side.former_name),
            -- A **kwargs that only exists to raise an error accepts nothing.
            has_kwargs: bool_or(
                slot IS NOT DISTINCT FROM '**' AND other_keywords IS DISTINCT FROM 'rejected'
            ),
            ignores_keywords: bool_or(other_keywords IS NOT DISTINCT FROM 'ignored'),
            has_injected: bool_or(side.is_injected),
            source: any_value(source),
            -- The accepted parameters are unknown: there are only *args and **kwargs, or a
            -- parameter's name is missing, or a catalog lists no parameters (which it also does
            -- when the documentation shows no signature).
            has_unknown_params: count(*) FILTER (slot IN ('*', '**') OR is_keyword) = count(*)
                AND min(other_keywords) IS DISTINCT FROM 'rejected'
                OR bool_or(slot IS NULL AND (position IS NOT NULL OR source = 'catalog'))
        } AS call
    FROM sides
    GROUP BY subject, is_new
),

signature_pairs AS (
    SELECT
        subject,
        any_value(call) FILTER (NOT is_new) AS old_call, any_value(call) FILTER (is_new) AS new_call
    FROM calls
    GROUP BY subject
),

by_name AS (
    SELECT
        subject, slot, min(position) AS position,
        any_value(side) FILTER (NOT is_new) AS was, any_value(side) FILTER (is_new) AS now
    FROM sides
    WHERE slot IS NOT NULL AND NOT is_keyword
    GROUP BY subject, slot
),

unmatched AS (
    SELECT
        subject, position, was, now, coalesce(now.former_name, slot) AS old_slot,
        count(*) OVER (PARTITION BY subject, old_slot) = 2 AS is_declared
    FROM by_name
    WHERE (was IS NULL OR now IS NULL) AND slot NOT IN ('*', '**')
),

by_position_or_former_name AS (
    SELECT subject, is_declared, any_value(was) AS was, any_value(now) AS now
    FROM unmatched
    GROUP BY subject, is_declared, CASE WHEN is_declared THEN old_slot ELSE position::VARCHAR END
),

-- A removed name and an added name that are very similar. Neither is treated as a rename of an
-- unrelated parameter in the same position.
similar_names AS (
    SELECT subject, unnest([removed.position, added.position]) AS position
    FROM unmatched AS removed
    JOIN unmatched AS added USING (subject)
    WHERE jaro_winkler_similarity(
        removed.was.slot, added.now.slot
    ) > diff_thresholds().nearly_same_name
),

renames AS (
    SELECT subject, was, now
    FROM by_position_or_former_name
    WHERE is_declared AND was IS NOT NULL OR was.overloads = 1 AND now.overloads = 1 AND (
        was.kind = 'positional_only' AND now.by_position
            AND NOT (was.is_injected OR now.is_injected)
        OR was.is_required = now.is_required
        AND was.default_info.value_type IS NOT DISTINCT FROM now.default_info.value_type
        AND coalesce(
            list_has_any(annotation_members(was.annotation), annotation_members(now.annotation)),
            true
        )
        -- Position is irrelevant for keyword-only parameters, so their names must be similar too.
        AND (
            coalesce(was.by_position AND now.by_position, true)
            OR jaro_winkler_similarity(was.slot, now.slot) > diff_thresholds().similar_name
        )
        AND (
            jaro_winkler_similarity(was.slot, now.slot) > diff_thresholds().nearly_same_name
            OR (subject, was.position) NOT IN (SELECT (subject, position) FROM similar_names)
        )
    )
),

-- A gradual rename: a new name takes the position, and the old name remains as a keyword.
gradual_renames AS (
    SELECT subject, old_name.slot, new_name.now.param AS replacement
    FROM (
        SELECT subject, slot, was, now, was.position FROM by_name WHERE was.by_position
    ) AS old_name
    JOIN (SELECT subject, position, now FROM by_name WHERE was IS NULL) AS new_name
        USING (subject, position)
    WHERE new_name.now.by_position AND old_name.now.by_keyword AND NOT old_name.now.is_required
        AND (
            old_name.now.notice IS NOT NULL AND old_name.was.notice IS NULL
            OR old_name.was.is_required AND NOT new_name.now.is_required
        )
),

paired AS (
    SELECT subject, was, now, NULL AS replacement FROM renames
    UNION ALL
    SELECT subject, was, now, replacement
    FROM by_name
    LEFT JOIN gradual_renames USING (subject, slot)
    ANTI JOIN (SELECT subject, unnest([was.slot, now.slot]) AS slot FROM renames)
        USING (subject, slot)
)

SELECT
    pair, subject, coalesce(was.param, now.param, was.slot, now.slot) AS param,
    was, now, replacement, old_call, new_call
FROM paired
JOIN signature_pairs USING (subject)
JOIN diff_subjects USING (subject)

-- The parameters of every public name whose signature differs between two snapshots, side by side.
-- `was` and `now` are rows of diff_signatures, or NULL where that side lacks the parameter. Both are
-- set for a rename: another name in the same place, with the same kind of default.
-- `old_call` and `new_call` describe the whole signature.
-- grain: public name of the old snapshot, and parameter.
CREATE OR REPLACE MACRO diff_params(old_id, new_id) AS TABLE
WITH outlines AS (
    SELECT
        snapshot_id, public_name,
        sum(hash(overload, position, param, kind, annotation, has_default, value, effective)) AS digest,
        {
            has_args: bool_or(kind IS NOT DISTINCT FROM 'var_positional'),
            has_kwargs: bool_or(kind IS NOT DISTINCT FROM 'var_keyword'),
            -- Only *args and **kwargs, or a name that the input lost: what it accepts is not told.
            is_vague: coalesce(bool_and(kind IN ('var_positional', 'var_keyword')), false)
                AND count(kind) = count(*)
                OR bool_or(position IS NOT NULL AND param IS NULL AND kind IS NULL),
            is_overloaded: max(overload) > 0
        } AS call
    FROM api
    WHERE snapshot_id IN (old_id, new_id) AND callable_kind IS DISTINCT FROM 'property'
    GROUP BY snapshot_id, public_name
),

changed AS (
    SELECT pair.public_name, pair.new_name, earlier.call AS old_call, later.call AS new_call
    FROM diff_names(old_id, new_id) AS pair
    JOIN outlines AS earlier
        ON earlier.snapshot_id = old_id AND earlier.public_name = pair.public_name
    JOIN outlines AS later ON later.snapshot_id = new_id AND later.public_name = pair.new_name
    WHERE earlier.digest <> later.digest
),

old_wanted AS (SELECT public_name AS wanted FROM changed),

new_wanted AS (SELECT new_name AS wanted FROM changed),

old_params AS (
    SELECT public_name, slot, was FROM diff_signatures(old_id, 'old_wanted') AS was
),

new_params AS (
    SELECT changed.public_name, now.slot, now
    FROM diff_signatures(new_id, 'new_wanted') AS now
    JOIN changed ON changed.new_name = now.public_name
),

by_name AS (
    SELECT public_name, was, now FROM old_params FULL JOIN new_params USING (public_name, slot)
),

renames AS (
    SELECT gone.public_name, gone.was, come.now
    FROM by_name AS gone
    JOIN by_name AS come
        ON come.public_name = gone.public_name AND come.now.position = gone.was.position
    WHERE gone.now IS NULL AND come.was IS NULL
        AND gone.was.overloads = 1 AND come.now.overloads = 1
        AND gone.was.slot NOT IN ('*', '**') AND come.now.slot NOT IN ('*', '**')
        AND (
            gone.was.kind = 'positional_only' AND come.now.by_position
            OR gone.was.is_required = come.now.is_required
            AND gone.was.fallback.value_type IS NOT DISTINCT FROM come.now.fallback.value_type
            -- A place means nothing to a keyword, so there the names must be alike too.
            AND (
                coalesce(gone.was.by_position AND come.now.by_position, true)
                OR jaro_winkler_similarity(gone.was.slot, come.now.slot) > 0.7
            )
        )
),

paired AS (
    SELECT public_name, was, now FROM renames
    UNION ALL
    SELECT public_name, was, now
    FROM by_name
    ANTI JOIN renames AS source
        ON source.public_name = by_name.public_name AND source.was.slot = by_name.was.slot
    ANTI JOIN renames AS target
        ON target.public_name = by_name.public_name AND target.now.slot = by_name.now.slot
)

SELECT
    public_name, coalesce(was.param, now.param) AS param, was, now, old_call, new_call,
    -- Python itself calls these, by position, so the names of their parameters do not matter.
    regexp_matches(public_name, '\.__\w+__$') AND NOT ends_with(public_name, '.__call__') AS is_operator
FROM paired
JOIN changed USING (public_name)

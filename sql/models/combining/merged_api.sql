-- The rows of `api` for each group of snapshots, under one name for each definition. What
-- a snapshot lacks is filled in from the same callable in the others. `is_primary` is true in only
-- one of the snapshots that have a callable, and never in a stub package. `origin_id` is the
-- snapshot that has the signature. `match` is 'inferred' if the name follows a re-export from one
-- snapshot into another, or if two names were linked by the rule of name_matches. `same_as` lists
-- the callable in the other snapshots.
-- grain: group, snapshot, definition and parameter of a signature.
-- stored: Matching the callables takes longer than any statistic.
-- members: group_members
WITH member_rows AS MATERIALIZED (
    SELECT api.*, counted_id, priority, is_stub, false AS is_linked
    FROM api
    JOIN group_members USING (snapshot_id)
    -- A class's inherited members are matched where they are defined.
    WHERE is_primary OR NOT is_inherited OR callable_kind = 'class'
    UNION ALL BY NAME
    SELECT linked_api.*, priority, is_stub, true AS is_linked, false AS is_primary,
        true AS is_exported
    FROM linked_api
    JOIN group_members USING (counted_id, snapshot_id)
    ANTI JOIN api USING (snapshot_id, public_name)
),

signatures AS MATERIALIZED (
    SELECT
        counted_id, snapshot_id, public_name, full_name, is_stub, is_linked, is_primary,
        is_inherited, is_exported, counted_id AS family, NOT is_stub AS may_infer,
        list(param ORDER BY position) FILTER (overload = 0 AND NOT is_keyword) AS all_params,
        -- A signature that names its parameters is better than one that does not.
        (
            is_stub,
            count(param) FILTER (coalesce(kind, '') NOT LIKE 'var%' AND NOT is_keyword) = 0,
            priority
        ) AS preference
    FROM (SELECT *, coalesce(declared_by <> 'signature', false) AS is_keyword FROM member_rows)
    GROUP BY
        counted_id, snapshot_id, public_name, full_name, priority, is_stub, is_linked, is_primary,
        is_inherited, is_exported
),

definitions AS MATERIALIZED (
    FROM signatures
    WHERE is_primary OR is_linked
    QUALIFY row_number() OVER (
        PARTITION BY counted_id, snapshot_id, full_name
        ORDER BY
            is_exported IS false, is_inherited, len(string_split(public_name, '.')), is_linked,
            public_name
    ) = 1
),

matches AS MATERIALIZED (
    SELECT counted_id, snapshot_id, full_name, other_id, other_name, max(match) AS match
    FROM (
        SELECT
            family AS counted_id, snapshot_id, full_name, other_id, other_full_name AS other_name,
            match
        FROM name_matches('signatures')
        UNION ALL
        SELECT counted_id, one.snapshot_id, full_name, other.snapshot_id, full_name, 'name'
        FROM definitions AS one
        JOIN definitions AS other USING (counted_id, full_name)
        WHERE one.snapshot_id <> other.snapshot_id
    )
    GROUP BY ALL
),

outranked AS (
    SELECT DISTINCT matches.counted_id, matches.snapshot_id, matches.full_name, true AS is_outranked
    FROM matches
    JOIN definitions AS one USING (counted_id, snapshot_id, full_name)
    JOIN definitions AS other
        ON other.counted_id = matches.counted_id AND other.snapshot_id = other_id
        AND other.full_name = other_name
    WHERE other.preference < one.preference
),

kept_rows AS MATERIALIZED (
    FROM member_rows SEMI JOIN definitions USING (counted_id, snapshot_id, public_name)
),

other_sources AS (
    SELECT
        matches.counted_id, matches.snapshot_id, matches.full_name, param,
        min(match) AS other_match,
        arg_min(annotation, (priority, overload)) AS other_annotation,
        arg_min(coalesce(resolved_annotation, annotation), (priority, overload)) AS other_resolved,
        arg_min(kind, (priority, overload)) AS other_kind,
        bool_or(has_default) AS other_has_default,
        arg_min(
            {
                'value': value, 'value_type': value_type, 'number': number, 'effective': effective,
                'effective_when': effective_when
            },
            (priority, overload)
        ) FILTER (value IS NOT NULL AND NOT is_stub) AS other_default
    FROM matches
    JOIN kept_rows
        ON kept_rows.counted_id = matches.counted_id AND kept_rows.snapshot_id = other_id
        AND kept_rows.full_name = other_name
    GROUP BY matches.counted_id, matches.snapshot_id, matches.full_name, param
),

counterparts AS (
    SELECT
        counted_id, snapshot_id, full_name,
        list({'snapshot_id': other_id, 'full_name': other_name}) AS same_as
    FROM matches
    GROUP BY counted_id, snapshot_id, full_name
),

filled AS (
    SELECT
        kept_rows.*, other_match, other_annotation, other_resolved, other_kind, other_has_default,
        same_as, is_outranked IS NULL AND NOT is_stub AS is_kept,
        CASE WHEN value IS NULL AND has_default IS NOT false THEN other_default END AS fill,
        row_number() OVER (
            PARTITION BY counted_id, snapshot_id, full_name, param
            ORDER BY value IS NULL, has_default DESC, overload, position
        ) = 1 AS is_first
    FROM kept_rows
    LEFT JOIN other_sources USING (counted_id, snapshot_id, full_name, param)
    LEFT JOIN counterparts USING (counted_id, snapshot_id, full_name)
    LEFT JOIN outranked USING (counted_id, snapshot_id, full_name)
)

SELECT
    filled.* EXCLUDE (
        counted_id, priority, is_stub, is_linked, other_match, other_annotation, other_kind,
        other_resolved, other_has_default, is_kept, fill, is_first
    ) REPLACE (
        counted_id AS snapshot_id,
        coalesce(annotation, other_annotation) AS annotation,
        coalesce(resolved_annotation, annotation, other_resolved) AS resolved_annotation,
        coalesce(kind, other_kind) AS kind,
        coalesce(has_default, other_has_default) AS has_default,
        coalesce(fill.value, value) AS value,
        coalesce(fill.value_type, value_type) AS value_type,
        coalesce(fill.number, number) AS number,
        coalesce(fill.effective, effective) AS effective,
        coalesce(fill.effective_when, effective_when) AS effective_when,
        is_kept AS is_primary,
        is_kept AND is_first AND declared_by IS DISTINCT FROM 'forwarding' AS is_counted
    ),
    filled.snapshot_id AS origin_id,
    CASE WHEN is_linked THEN 'inferred' ELSE other_match END AS match
FROM filled

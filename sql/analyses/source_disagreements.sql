-- Where two sources of a library contradict each other, perhaps because their releases differ.
-- What one of them does not tell is no contradiction, and overloaded callables are left out.
-- grain: callable, parameter, pair of snapshots and aspect.
-- column aspect: parameter (only one has it), has_default, value, kind or annotation.
-- column match: How the two names were matched: name or inferred.
WITH known AS MATERIALIZED (
    FROM combined_params WHERE NOT is_overloaded
),

heads AS (
    SELECT
        snapshot_id, library, public_name, full_name, trust, label,
        -- *args, **kwargs or a lost name may stand for any parameter.
        bool_or(kind LIKE 'var%' OR (param IS NULL AND position IS NOT NULL)) AS is_open
    FROM known
    GROUP BY snapshot_id, library, public_name, full_name, trust, label
),

pairs AS (
    SELECT
        one.library, snapshot_id, public_name, other_id, other_name, match,
        one.label AS one_from, other.label AS other_from,
        one.is_open IS true OR other.is_open IS true AS is_open
    FROM name_matches
    JOIN heads AS one USING (snapshot_id, public_name)
    JOIN (
        SELECT snapshot_id AS other_id, public_name AS other_name, trust, label, is_open FROM heads
    ) AS other USING (other_id, other_name)
    WHERE one.trust < other.trust
    QUALIFY row_number() OVER (
        PARTITION BY snapshot_id, other_id, one.full_name ORDER BY length(public_name), public_name
    ) = 1
),

sides AS (
    SELECT pairs.*, true AS is_one, param, kind, annotation, has_default, value, effective
    FROM pairs
    JOIN known USING (snapshot_id, public_name)
    UNION ALL
    SELECT pairs.*, false, param, kind, annotation, has_default, value, effective
    FROM pairs
    JOIN known ON known.snapshot_id = other_id AND known.public_name = other_name
),

statements AS (
    SELECT
        library, public_name, param, match, one_from, other_from, is_open, is_one,
        unnest(['parameter', 'has_default', 'value', 'kind', 'annotation']) AS aspect,
        unnest([
            'present',
            has_default::VARCHAR,
            -- Sources spell names and expressions differently, so only constants are compared.
            CASE WHEN is_constant(value) THEN value END,
            kind,
            -- Nor do they agree on module prefixes, or on writing list as list[Any].
            regexp_replace(annotation, '(\w+\.)+|\[Any(, (Any|\.\.\.))*\]', '', 'g')
        ]) AS says
    FROM sides
    WHERE param IS NOT NULL
),

compared AS (
    SELECT
        library, public_name, param, aspect, match, one_from, other_from,
        CASE WHEN aspect = 'parameter' AND NOT is_open THEN 'absent' END AS silence,
        coalesce(any_value(says) FILTER (is_one), silence) AS one,
        coalesce(any_value(says) FILTER (NOT is_one), silence) AS other
    FROM statements
    GROUP BY library, public_name, param, aspect, match, one_from, other_from, is_open
)

SELECT library, public_name, param, aspect, one, other, one_from, other_from, match
FROM compared
WHERE one <> other
ORDER BY library, public_name, param, aspect, one_from, other_from

-- Where two sources of a library contradict each other, possibly because they describe different
-- releases. A value that is unknown in one source is not a contradiction. Overloaded callables are
-- excluded.
-- grain: callable, parameter, pair of snapshots and aspect.
-- column aspect: What the sources disagree on: parameter (only one of them has it), has_default,
-- value, kind or annotation.
-- column match: How the callable was matched across the two snapshots: name (the names are equal)
-- or inferred.
WITH known AS MATERIALIZED (
    FROM combined_params(only_shared := true) WHERE NOT is_overloaded
),

signatures AS (
    SELECT
        snapshot_id, library, public_name, full_name, priority, label,
        -- *args, **kwargs or a parameter with a missing name may match any parameter.
        bool_or(kind LIKE 'var%' OR (param IS NULL AND position IS NOT NULL)) AS is_open
    FROM known
    GROUP BY snapshot_id, library, public_name, full_name, priority, label
),

pairs AS (
    SELECT
        one.library, snapshot_id, public_name, other_id, other_name, match,
        one.label AS one_from, other.label AS other_from,
        one.is_open IS true OR other.is_open IS true AS is_open
    FROM combined_matches
    JOIN signatures AS one USING (snapshot_id, public_name)
    JOIN (
        SELECT snapshot_id AS other_id, public_name AS other_name, priority, label, is_open
        FROM signatures
    ) AS other USING (other_id, other_name)
    WHERE one.priority < other.priority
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
            -- Sources also differ in module prefixes, and in writing list as list[Any].
            regexp_replace(annotation, '(\w+\.)+|\[Any(, (Any|\.\.\.))*\]', '', 'g')
        ]) AS stated
    FROM sides
    WHERE param IS NOT NULL
),

compared AS (
    SELECT
        library, public_name, param, aspect, match, one_from, other_from,
        CASE WHEN aspect = 'parameter' AND NOT is_open THEN 'absent' END AS value_if_missing,
        coalesce(any_value(stated) FILTER (is_one), value_if_missing) AS one,
        coalesce(any_value(stated) FILTER (NOT is_one), value_if_missing) AS other
    FROM statements
    GROUP BY library, public_name, param, aspect, match, one_from, other_from, is_open
)

SELECT library, public_name, param, aspect, one, other, one_from, other_from, match
FROM compared
WHERE one <> other
ORDER BY library, public_name, param, aspect, one_from, other_from

-- Pairs of names that refer to the same callable in two snapshots of a library. `match` is 'name'
-- if the names are equal. It is 'inferred' if the re-export that links two different names is in
-- neither snapshot. A match is inferred only if the names have the same ending, one package
-- contains the other, the parameters are the same, and there is no second candidate.
-- grain: ordered pair of a snapshot's public name and another snapshot's.
WITH several AS (
    SELECT snapshot_id FROM combined_snapshots QUALIFY count(*) OVER (PARTITION BY library) > 1
),

signatures AS MATERIALIZED (
    SELECT
        snapshot_id, library, public_name,
        any_value(full_name) AS definition,
        -- A method's ending includes its class. In a catalog, only the capital letter distinguishes
        -- a class from a module.
        regexp_extract(public_name, '(\.[A-Z].*|\.[^.]*)$') AS ending,
        left(public_name, length(public_name) - length(ending)) AS package,
        list_transform(
            list_sort(list((position, param))), lambda slot: struct_extract(slot, 2)
        ) AS all_params
    FROM api
    SEMI JOIN several USING (snapshot_id)
    WHERE overload = 0
    GROUP BY snapshot_id, library, public_name
),

by_name AS MATERIALIZED (
    SELECT one.snapshot_id, public_name, other.snapshot_id AS other_id, one.definition
    FROM signatures AS one
    JOIN signatures AS other USING (library, public_name)
    WHERE one.snapshot_id <> other.snapshot_id
),

inferred AS (
    SELECT
        one.snapshot_id, one.public_name, other.snapshot_id AS other_id,
        min(other.public_name) AS other_name
    FROM signatures AS one
    JOIN signatures AS other USING (library, ending, all_params)
    ANTI JOIN by_name AS taken
        ON taken.snapshot_id = one.snapshot_id
        AND taken.other_id = other.snapshot_id
        AND taken.definition = one.definition
    ANTI JOIN by_name AS other_taken
        ON other_taken.snapshot_id = other.snapshot_id
        AND other_taken.other_id = one.snapshot_id
        AND other_taken.definition = other.definition
    WHERE one.snapshot_id <> other.snapshot_id
        AND (is_under(one.package, other.package) OR is_under(other.package, one.package))
    GROUP BY one.snapshot_id, one.public_name, other.snapshot_id
    HAVING count(DISTINCT other.definition) = 1
)

SELECT snapshot_id, public_name, other_id, public_name AS other_name, 'name' AS match
FROM by_name
UNION ALL
SELECT one.snapshot_id, one.public_name, one.other_id, one.other_name, 'inferred'
FROM inferred AS one
-- The other name must have no second candidate either.
SEMI JOIN inferred AS back
    ON back.snapshot_id = one.other_id
    AND back.other_id = one.snapshot_id
    AND back.public_name = one.other_name

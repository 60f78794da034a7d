-- Pairs of names that refer to the same callable in two snapshots of one `family`. `listed` names a
-- table with the columns family, snapshot_id, public_name, full_name, all_params and may_infer.
-- `match` is 'name' if the names are equal. It is 'inferred' if the re-export that links two
-- different names is in neither snapshot. A match is inferred only if the names have the same
-- ending, one package contains the other, the parameters are the same, and neither callable has
-- another match or a second candidate.
-- grain: family, and ordered pair of a snapshot's public name and another snapshot's.
CREATE OR REPLACE MACRO name_matches(listed) AS TABLE
WITH by_name AS MATERIALIZED (
    SELECT
        family, one.snapshot_id, public_name, one.full_name, other.snapshot_id AS other_id,
        public_name AS other_name, other.full_name AS other_full_name
    FROM query_table(listed) AS one
    JOIN query_table(listed) AS other USING (family, public_name)
    WHERE one.snapshot_id <> other.snapshot_id
),

endings AS MATERIALIZED (
    SELECT
        *,
        -- A method's ending includes its class. In a catalog, only the capital letter distinguishes
        -- a class from a module.
        regexp_extract(public_name, '(\.[A-Z].*|\.[^.]*)$') AS ending,
        left(public_name, length(public_name) - length(ending)) AS package
    FROM query_table(listed)
    WHERE may_infer
),

candidates AS (
    SELECT
        family, one.snapshot_id, one.public_name, one.full_name, other.snapshot_id AS other_id,
        min(other.public_name) AS other_name, min(other.full_name) AS other_full_name
    FROM endings AS one
    JOIN endings AS other USING (family, ending, all_params)
    WHERE one.snapshot_id <> other.snapshot_id
        AND (is_under(one.package, other.package) OR is_under(other.package, one.package))
    GROUP BY family, one.snapshot_id, one.public_name, one.full_name, other.snapshot_id
    HAVING min(other.full_name) = max(other.full_name)
),

unmatched AS MATERIALIZED (
    FROM candidates ANTI JOIN by_name USING (family, snapshot_id, full_name, other_id)
)

SELECT *, 'name' AS match FROM by_name
UNION ALL
SELECT *, 'inferred'
FROM unmatched AS one
SEMI JOIN unmatched AS back
    ON back.family = one.family
    AND back.snapshot_id = one.other_id AND back.full_name = one.other_full_name
    AND back.other_id = one.snapshot_id AND back.other_full_name = one.full_name

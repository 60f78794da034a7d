-- The rows of `names` that can decide whether some sites are affected. Most rows are inherited
-- members that a project never uses, so `sigmart impact` compares only these.
-- grain: public name of either snapshot.
CREATE OR REPLACE MACRO names_in_reach(old_id, new_id, site_table) AS TABLE
WITH both_sides AS NOT MATERIALIZED (FROM names WHERE snapshot_id IN (old_id, new_id)),

used AS (
    SELECT DISTINCT array_to_string(parts[:depth], '.') AS public_name, parts[depth] AS name
    FROM (
        SELECT parts, generate_subscripts(parts, 1) AS depth
        FROM (
            SELECT DISTINCT string_split(unnest([name, public_name]), '.') AS parts
            FROM query_table(site_table)
        )
    )
),

-- A call on an unknown object matters only if no class has such a method any longer.
vanished AS (
    SELECT name FROM query_table(site_table) WHERE kind = 'unresolved'
    EXCEPT
    SELECT name FROM callables WHERE snapshot_id = new_id AND owner IS NOT NULL
),

targets AS (SELECT target FROM both_sides SEMI JOIN used USING (public_name)),

kept AS (
    SELECT public_name
    FROM both_sides
    WHERE via_class IS NULL OR target IN (FROM targets)
        OR split_part(public_name, '.', -1) IN (FROM vanished UNION ALL SELECT '__getattr__')
        OR NOT is_inherited AND split_part(public_name, '.', -1) IN (SELECT name FROM used)
)

FROM both_sides SEMI JOIN kept USING (public_name)

-- The rows of `names` that can decide whether some sites are affected. A project uses few of a
-- library's names, so `sigmart impact` compares only these.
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

-- Such a member may still be there, listed under another name of its class.
missing AS (
    SELECT name FROM used ANTI JOIN (FROM both_sides WHERE snapshot_id = new_id) USING (public_name)
),

targets AS (SELECT target FROM both_sides SEMI JOIN used USING (public_name)),

wrapped AS (
    SELECT wraps FROM callables
    WHERE snapshot_id IN (old_id, new_id) AND full_name IN (
        SELECT full_name FROM both_sides WHERE target IN (FROM targets)
    )
),

wanted AS (
    SELECT DISTINCT string_split(public_name, '.') AS parts
    FROM both_sides
    WHERE kind = 'module' OR full_name IN (FROM wrapped)
        -- A method can have thousands of inherited names. One is enough for each unused subclass.
        OR target IN (FROM targets) AND (
            via_class IS NULL OR NOT is_inherited OR public_name = preferred_name
                OR via_class IN (FROM targets)
        )
        OR split_part(public_name, '.', -1) IN (FROM vanished)
        OR snapshot_id = new_id AND NOT is_inherited
        AND split_part(public_name, '.', -1) IN (FROM missing)
),

-- Whether a removal is proven depends on the name's containers, and on their __getattr__.
kept AS (
    SELECT unnest([container, container || '.__getattr__']) AS public_name
    FROM (
        SELECT DISTINCT array_to_string(parts[:depth], '.') AS container
        FROM (SELECT parts, generate_subscripts(parts, 1) AS depth FROM wanted)
    )
)

FROM both_sides SEMI JOIN kept USING (public_name)

-- Repeats each row of a table for every `prefix` of its `public_name`, the name itself included.
-- Names are many and their parents few, so only the parents are split.
-- grain: row and prefix.
CREATE OR REPLACE MACRO with_prefixes(named_rows) AS TABLE
WITH own AS (SELECT *, parent_name(public_name) AS parent FROM query_table(named_rows))

SELECT *, public_name AS prefix FROM own
UNION ALL
FROM own
JOIN (SELECT parent, unnest(name_prefixes(parent)) AS prefix FROM own GROUP BY parent)
    USING (parent)

-- The concepts, those that the most loaded libraries have first.
-- grain: concept and kind.
CREATE OR REPLACE MACRO concept_choices() AS TABLE
WITH found AS (
    SELECT DISTINCT library AS found_in, param AS name FROM api
    WHERE is_counted AND param IN (SELECT name FROM concepts WHERE kind = 'parameter')
    UNION ALL
    SELECT DISTINCT library, public_name FROM names
    WHERE public_name IN (SELECT name FROM concepts WHERE kind = 'callable')
)

SELECT concept, kind, count(DISTINCT found_in) AS libraries
FROM concepts
LEFT JOIN found USING (name)
GROUP BY concept, kind
ORDER BY libraries DESC, count(DISTINCT name) FILTER (found_in IS NOT NULL) DESC, concept

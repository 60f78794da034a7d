-- The names that mean the same as a concept or as one of its names. A word that the
-- `concepts` table lacks stands for itself. `for_kind` is parameter or callable.
-- grain: name, and the library to which it is limited, if any.
CREATE OR REPLACE MACRO concept_names(word, for_kind) AS TABLE
WITH mapped AS (
    SELECT name, library
    FROM concepts
    WHERE kind = for_kind AND concept IN (
        SELECT concept FROM concepts
        WHERE kind = for_kind AND (lower(concept) = lower(word) OR name = word)
    )
)

FROM mapped
UNION
SELECT word, NULL WHERE word NOT IN (SELECT name FROM mapped)

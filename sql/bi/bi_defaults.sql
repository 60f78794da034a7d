-- The known defaults of the current releases, for charts that put libraries side by side. Filter on
-- `reading`; otherwise a default is counted twice.
-- release: distribution
-- grain: library, callable, parameter name and reading.
-- column library: Top-level import name of the library.
-- column distribution: Name on the package index. NULL if unknown.
-- column public_name: One of the callable's public names.
-- column param: Name of the parameter.
-- column reading: 'written' for the default in the signature, 'effective' for the one that applies.
-- column value: The default as canonical Python. Equal numbers have one spelling, so 1.0 is 1.
-- column number: The default as a number, if it is an int or a float. Otherwise NULL.
-- column param_rank: 1 for the name to which the most libraries give a number, and so on.
WITH known AS (
    SELECT 'written' AS reading, snapshot_id, public_name, param, value, number
    FROM chosen_params(NULL, NULL, NULL, NULL, NULL, 'values')
    UNION ALL
    SELECT 'effective', snapshot_id, public_name, param, value, number
    FROM chosen_params(NULL, NULL, NULL, NULL, NULL, 'values', by_effective := true)
),

ranks AS (
    SELECT
        param,
        row_number() OVER (
            ORDER BY
                count(DISTINCT snapshot_id) FILTER (number IS NOT NULL) DESC, count(number) DESC,
                param
        ) AS param_rank
    FROM known
    GROUP BY param
)

SELECT library, distribution, public_name, param, reading, value, number, param_rank
FROM known
JOIN ranks USING (param)
JOIN counted_releases USING (snapshot_id)
WHERE value IS NOT NULL

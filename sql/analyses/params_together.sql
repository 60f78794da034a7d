-- Parameters that go together: those taken with one name, or else pairs among each library's 40
-- commonest names.
-- grain: library and pair that at least two callables take. `share` is of the callables that take
-- `param`; `overlap` is of those that take either.
CREATE OR REPLACE MACRO params_together(
    for_library := NULL, for_version := NULL, for_source := NULL, for_module := NULL,
    for_snapshot := NULL, for_param := NULL
) AS TABLE
WITH uses AS MATERIALIZED (
    SELECT snapshot_id, public_name, param
    FROM chosen_params(for_library, for_version, for_source, for_module, for_snapshot, 'values')
),

totals AS (
    SELECT
        snapshot_id, param, count(*) AS takers,
        row_number() OVER (PARTITION BY snapshot_id ORDER BY count(*) DESC, param) AS place
    FROM uses
    GROUP BY snapshot_id, param
),

leads AS (
    SELECT snapshot_id, public_name, param, takers, place
    FROM uses
    JOIN totals USING (snapshot_id, param)
    WHERE CASE WHEN for_param IS NULL THEN place <= 40 ELSE param = for_param END
),

pairs AS (
    SELECT
        snapshot_id, leads.param, leads.takers, leads.place,
        uses.param AS other_param, count(*) AS callables
    FROM leads
    JOIN uses USING (snapshot_id, public_name)
    WHERE uses.param <> leads.param
    GROUP BY snapshot_id, leads.param, leads.takers, leads.place, uses.param
    HAVING count(*) > 1
)

SELECT
    library, version, source, pairs.param, other_param, callables,
    pairs.takers AS of_callables,
    callables / pairs.takers AS share,
    callables / (pairs.takers + other.takers - callables) AS overlap
FROM pairs
JOIN snapshots USING (snapshot_id)
JOIN totals AS other ON other.snapshot_id = pairs.snapshot_id AND other.param = other_param
WHERE for_param IS NOT NULL OR other.place BETWEEN pairs.place AND 40
ORDER BY overlap DESC, callables DESC, library, version_key, pairs.param, other_param

-- A library's public callables as signature_lengths counts them, longest signature first.
-- grain: callable. `length` is its histogram bin.
CREATE OR REPLACE MACRO library_callables(
    for_library, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
SELECT
    public_name, min(module) AS module,
    coalesce(max(position) FILTER (declared_by = 'signature') + 1, 0) AS params,
    length_band(params) AS length
FROM chosen_api(for_library, for_version, for_source, NULL, for_snapshot, 'values')
GROUP BY snapshot_id, public_name
ORDER BY params DESC, public_name

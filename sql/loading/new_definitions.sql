-- The signature of each callable in the snapshots that are being loaded, whose rows are in
-- new_callables, new_params and so on. A signature is identified by the 128-bit hash of its facts.
-- `is_new` marks one callable for each signature that is not stored yet. A snapshot numbers its
-- callables in the order of their names, so `first_callable` plus an ordinal gives a callable_id.
-- grain: snapshot and callable, with all its overloads.
WITH facts AS (
    SELECT
        snapshot_id, module, full_name, library,
        split_part(callable_id, ':', 2)::INTEGER AS callable_number,
        create_sort_key(row('callable', ordinal, kind, role, other_keywords), 'ASC NULLS LAST')
            AS fact
    FROM new_callables
    UNION ALL
    SELECT
        snapshot_id, module, full_name, library, NULL,
        create_sort_key(row('param', *COLUMNS(* EXCLUDE (
            snapshot_id, library, callable_id, module, full_name
        ))), 'ASC NULLS LAST')
    FROM new_params
    UNION ALL
    SELECT
        snapshot_id, module, full_name, library, NULL,
        create_sort_key(row('default', *COLUMNS(* EXCLUDE (
            snapshot_id, library, callable_id, module, full_name, effective_line
        ))), 'ASC NULLS LAST')
    FROM new_defaults
    UNION ALL
    SELECT
        snapshot_id, module, full_name, library, NULL,
        create_sort_key(row('keyword', *COLUMNS(* EXCLUDE (
            snapshot_id, library, callable_id, module, full_name
        ))), 'ASC NULLS LAST')
    FROM new_keywords
),

hashed AS (
    SELECT
        snapshot_id, module, full_name, library, min(callable_number) AS first_callable,
        bit_xor(md5_number(fact)) AS digest
    FROM facts
    GROUP BY snapshot_id, module, full_name, library
),

stored AS (FROM signature_digests WHERE library IN (SELECT DISTINCT library FROM new_snapshots)),

first_uses AS (
    SELECT library, digest, min(row(snapshot_id, first_callable)) AS first_use
    FROM hashed
    ANTI JOIN stored USING (library, digest)
    GROUP BY library, digest
),

signature_keys AS (
    SELECT library, digest, signature_key, NULL AS first_use FROM stored
    UNION ALL
    SELECT
        library, digest,
        (SELECT coalesce(max(signature_key), 0) FROM signature_digests)
            + row_number() OVER (ORDER BY library, first_use),
        first_use
    FROM first_uses
)

SELECT
    snapshot_id, library, module, full_name, first_callable, digest, signature_key,
    coalesce(first_use = row(snapshot_id, first_callable), false) AS is_new
FROM hashed
JOIN signature_keys USING (library, digest)

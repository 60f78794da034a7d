-- The distinct pairs of signatures that differ. Each parameter rule is applied once to each
-- `subject`, and its findings hold for all of `names`.
-- grain: pair, old signature and new signature.
WITH callables_of_pairs AS (
    SELECT
        pair, old_callable, new_callable, old_signature, new_signature, list(public_name) AS names,
        min(public_name) AS first_name
    FROM diff_names
    JOIN compared_pairs USING (pair)
    WHERE pair > 0 AND old_callable IS NOT NULL AND new_callable IS NOT NULL
        -- Across sources, a missing constructor may only mean that one source read a stub.
        AND NOT (
            old_kind = 'class' AND new_kind = 'class'
            AND (old_callable = old_target OR new_callable = new_target)
            AND NOT is_same_source AND 'catalog' NOT IN (older.source, newer.source)
        )
    GROUP BY pair, old_callable, new_callable, old_signature, new_signature, old_kind, new_kind
),

unwrapped AS (
    SELECT
        pair, names, older.source AS old_source, newer.source AS new_source,
        coalesce(was.wrapped_key, old_signature) AS old_signature,
        coalesce(now.wrapped_key, new_signature) AS new_signature,
        ends_with(first_name, '__') AS is_special,
        -- Python itself calls special methods, by position.
        regexp_matches(first_name, '\.__\w+__$')
            AND NOT ends_with(first_name, '.__call__') AS is_called_by_python
    FROM callables_of_pairs
    JOIN compared_pairs USING (pair)
    LEFT JOIN wrappers AS was ON was.snapshot_key = old_key AND was.full_name = old_callable
    LEFT JOIN wrappers AS now ON now.snapshot_key = new_key AND now.full_name = new_callable
)

SELECT
    row_number() OVER () AS subject, pair, old_signature, new_signature, old_source, new_source,
    is_special, is_called_by_python, flatten(list(names)) AS names
FROM unwrapped
WHERE old_signature <> new_signature
GROUP BY pair, old_signature, new_signature, old_source, new_source, is_special, is_called_by_python

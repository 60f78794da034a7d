-- The rows of signature_params for the signatures that are not stored yet. `overload` is NULL in
-- the rows that `api` leaves out: a method's self, a setter, and either the overloads or their
-- implementation. The implementation is shown unless it takes only *args and **kwargs.
-- `caller_position` does not count self. `is_counted` marks the overload in which a parameter's
-- default is best known. `other_keywords` is set in the row of **kwargs, and in those of
-- keyword-only parameters, since a pydantic model has no **kwargs. The keywords behind **kwargs
-- have a `caller_position` after it, but no `position`.
-- grain: signature, ordinal and parameter. One that takes nothing also has a row with no position.
WITH variants AS MATERIALIZED (
    SELECT signature_key, callable_id, ordinal, kind AS callable_kind, role, other_keywords
    FROM new_callables
    JOIN (FROM new_definitions WHERE is_new) USING (snapshot_id, module, full_name)
),

taken AS (
    SELECT
        callable_id, count(*) AS arguments,
        count(*) > 1 AND bool_and(coalesce(kind, '') LIKE 'var%') AS takes_anything
    FROM new_params
    SEMI JOIN variants USING (callable_id)
    WHERE NOT is_receiver
    GROUP BY callable_id
),

shown AS MATERIALIZED (
    SELECT
        signature_key, callable_id, ordinal, callable_kind, other_keywords, arguments,
        role NOT IN ('setter', 'deleter') AND (role = 'overload') = (
            bool_or(role = 'overload') OVER by_signature
            AND NOT bool_or(role = 'implementation' AND takes_anything IS NOT true)
                OVER by_signature
        ) AS is_shown
    FROM variants
    LEFT JOIN taken USING (callable_id)
    WINDOW by_signature AS (PARTITION BY signature_key)
),

numbered AS MATERIALIZED (
    SELECT
        *,
        CASE
            WHEN is_shown
                THEN row_number() OVER (PARTITION BY signature_key, is_shown ORDER BY ordinal) - 1
        END AS overload
    FROM shown
),

-- Only integers and names go through the windows, which would be slow on whole rows.
slots AS (
    SELECT
        signature_key, callable_id, position, name,
        row_number() OVER (PARTITION BY callable_id ORDER BY position) - 1 AS caller_position,
        row_number() OVER (
            PARTITION BY signature_key, name
            ORDER BY value IS NULL, has_default IS NOT true, overload, position
        ) = 1 AS is_counted
    FROM (
        SELECT callable_id, position, name, has_default FROM new_params WHERE NOT is_receiver
        UNION ALL
        SELECT callable_id, -1, NULL, NULL FROM numbered WHERE arguments IS NULL
    )
    JOIN numbered USING (callable_id)
    LEFT JOIN new_defaults USING (callable_id, position)
    WHERE is_shown
),

keyword_slots AS (
    SELECT
        callable_id, name,
        arguments + row_number() OVER (PARTITION BY callable_id ORDER BY name) - 1
            AS caller_position,
        evidence <> 'forwarded' AND row_number() OVER (
            PARTITION BY signature_key, name ORDER BY value IS NULL, overload
        ) = 1 AND is_named IS NULL AS is_counted
    FROM new_keywords
    JOIN numbered USING (callable_id)
    -- Another overload may have it in its signature.
    LEFT JOIN (SELECT DISTINCT signature_key, name, true AS is_named FROM slots)
        USING (signature_key, name)
    WHERE is_shown
)

SELECT
    signature_key, callable_kind, caller_position, is_counted, new_params.name AS param,
    CASE WHEN caller_position IS NOT NULL THEN overload END AS overload,
    CASE WHEN kind IN ('var_keyword', 'keyword_only') THEN other_keywords END AS other_keywords,
    'signature' AS declared_by,
    new_params.* EXCLUDE (snapshot_id, library, callable_id, module, full_name, name),
    new_defaults.* EXCLUDE (
        snapshot_id, library, callable_id, module, full_name, ordinal, position, param,
        effective_line
    )
FROM new_params
JOIN numbered USING (callable_id)
LEFT JOIN (SELECT * EXCLUDE (signature_key, name) FROM slots) USING (callable_id, position)
LEFT JOIN new_defaults USING (callable_id, position)
UNION ALL BY NAME
SELECT
    signature_key, callable_kind, overload, caller_position, is_counted, name AS param,
    'keyword_only' AS kind,
    CASE evidence WHEN 'read' THEN 'body' WHEN 'forwarded' THEN 'forwarding' ELSE evidence END
        AS declared_by,
    new_keywords.* EXCLUDE (snapshot_id, library, callable_id, module, full_name, name)
FROM new_keywords
JOIN numbered USING (callable_id)
LEFT JOIN keyword_slots USING (callable_id, name)
UNION ALL BY NAME
SELECT signature_key, callable_kind, ordinal, overload, is_counted
FROM numbered
JOIN slots USING (signature_key, callable_id)
WHERE position = -1
ORDER BY signature_key, ordinal, position, param

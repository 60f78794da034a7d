-- Each public parameter with the best that any source knows of it, and where that came from.
-- grain: library, public name and parameter. The newest snapshot that has the name gives the
-- parameters; another only fills in what that one does not tell.
-- column annotation_from: Source and version (else origin) of the annotation's snapshot.
-- column value_from: Source and version (else origin) of the default's snapshot.
-- column match: How the snapshot that filled in was matched: name or inferred. NULL if none did.
-- column matched_name: The callable's name in that snapshot.
WITH known AS MATERIALIZED (
    FROM combined_params
),

last_words AS (
    -- A name that a whole package lacks is gone, whatever an older snapshot says.
    SELECT library, min(trust) AS last_trust FROM combined_snapshots WHERE is_complete
    GROUP BY library
),

leading_params AS (
    SELECT known.*
    FROM known
    LEFT JOIN last_words USING (library)
    WHERE trust <= coalesce(last_trust, trust)
    QUALIFY trust = min(trust) OVER (PARTITION BY library, public_name)
),

offers AS MATERIALIZED (
    SELECT
        name_matches.snapshot_id, name_matches.public_name, param,
        arg_min({'text': annotation, 'label': label, 'match': match, 'name': other_name}, trust)
            FILTER (annotation IS NOT NULL) AS other_type,
        arg_min(
            {'text': value, 'label': label, 'match': match, 'name': other_name, 'acts': effective},
            trust
        ) FILTER (value IS NOT NULL) AS other_default
    FROM name_matches
    JOIN known ON known.snapshot_id = other_id AND known.public_name = other_name
    GROUP BY name_matches.snapshot_id, name_matches.public_name, param
),

filled AS (
    SELECT
        leading_params.*,
        CASE WHEN annotation IS NULL THEN other_type END AS lent_type,
        CASE WHEN value IS NULL AND has_default IS NOT false THEN other_default END AS lent_default
    FROM leading_params
    LEFT JOIN offers USING (snapshot_id, public_name, param)
    WHERE param IS NOT NULL
)

SELECT
    library, public_name, position, param, kind,
    coalesce(annotation, lent_type.text) AS annotation,
    has_default OR lent_default IS NOT NULL AS has_default,
    coalesce(value, lent_default.text) AS value,
    coalesce(effective, lent_default.acts) AS effective,
    least(lent_type.match, lent_default.match) AS match,
    label AS signature_from,
    CASE WHEN filled.annotation IS NULL THEN lent_type.label ELSE label END AS annotation_from,
    CASE WHEN filled.value IS NULL THEN lent_default.label ELSE label END AS value_from,
    coalesce(lent_default.name, lent_type.name) AS matched_name
FROM filled
ORDER BY library, public_name, overload, position

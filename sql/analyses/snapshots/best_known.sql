-- Each public parameter with the best information from any source, and where it came from.
-- grain: library, public name and parameter. The newest snapshot that has the name provides the
-- parameters. Other snapshots only fill in what is unknown in that one.
-- column annotation_from: Source and version of the snapshot that provided the annotation. The
-- origin is shown if there is no version.
-- column value_from: Source and version of the snapshot that provided the default. The origin is
-- shown if there is no version.
-- column match: How the callable was found in the snapshot that filled in a gap: name or inferred.
-- NULL if no gap was filled.
-- column matched_name: The callable's name in the snapshot that filled in a gap. NULL if no gap was
-- filled.
WITH known AS MATERIALIZED (
    FROM combined_params()
),

newest_complete AS (
    -- A name that a complete snapshot lacks has been removed, even if an older snapshot has it.
    SELECT library, project, min(priority) AS max_priority
    FROM combined_snapshots
    WHERE is_complete
    GROUP BY library, project
),

primary_params AS (
    SELECT known.*
    FROM known
    LEFT JOIN newest_complete USING (library, project)
    WHERE NOT is_supplement AND priority <= coalesce(max_priority, priority)
    QUALIFY priority = min(priority) OVER (PARTITION BY library, public_name)
),

other_sources AS MATERIALIZED (
    SELECT
        combined_matches.snapshot_id, combined_matches.public_name, param,
        arg_min({'text': annotation, 'label': label, 'match': match, 'name': other_name}, priority)
            FILTER (annotation IS NOT NULL) AS other_type,
        arg_min(
            {
                'text': value, 'label': label, 'match': match, 'name': other_name,
                'effective': effective
            },
            priority
        ) FILTER (value IS NOT NULL) AS other_default
    FROM combined_matches
    JOIN known ON known.snapshot_id = other_id AND known.public_name = other_name
    GROUP BY combined_matches.snapshot_id, combined_matches.public_name, param
),

filled AS (
    SELECT
        primary_params.*,
        CASE WHEN annotation IS NULL THEN other_type END AS filled_type,
        CASE
            WHEN value IS NULL AND has_default IS NOT false THEN other_default
        END AS filled_default
    FROM primary_params
    LEFT JOIN other_sources USING (snapshot_id, public_name, param)
    WHERE param IS NOT NULL
)

SELECT
    library, public_name, position, param, kind,
    coalesce(annotation, filled_type.text) AS annotation,
    has_default OR filled_default IS NOT NULL AS has_default,
    coalesce(value, filled_default.text) AS value,
    coalesce(effective, filled_default.effective) AS effective,
    least(filled_type.match, filled_default.match) AS match,
    label AS signature_from,
    CASE WHEN filled.annotation IS NULL THEN filled_type.label ELSE label END AS annotation_from,
    CASE WHEN filled.value IS NULL THEN filled_default.label ELSE label END AS value_from,
    coalesce(filled_default.name, filled_type.name) AS matched_name
FROM filled
ORDER BY library, public_name, overload, position

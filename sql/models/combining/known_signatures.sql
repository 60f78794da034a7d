-- The rows of `api` for one of the reachable_names in one snapshot. Unless `alone` is
-- true, what the snapshot lacks is filled in from the stubs and partial dumps of its release.
-- grain: parameter of a signature.
CREATE OR REPLACE MACRO known_signatures(for_name, for_snapshot, alone := false) AS TABLE
WITH own AS (
    FROM (
        SELECT *, 0 AS place FROM api WHERE snapshot_id = for_snapshot AND public_name = for_name
        UNION ALL BY NAME
        SELECT DISTINCT * EXCLUDE (counted_id), 1 AS place
        FROM linked_api
        WHERE snapshot_id = for_snapshot AND public_name = for_name
    )
    QUALIFY place = min(place) OVER ()
),

merged AS (
    SELECT
        full_name, overload, position, annotation AS other_annotation, kind AS other_kind,
        has_default AS other_has_default, value AS other_value, effective AS other_effective
    FROM merged_api
    WHERE NOT alone AND origin_id = for_snapshot AND full_name IN (SELECT full_name FROM own)
        AND snapshot_id IN (SELECT counted_id FROM snapshot_groups WHERE scope = 'any')
    QUALIFY row_number() OVER (PARTITION BY full_name, overload, position ORDER BY snapshot_id) = 1
)

SELECT
    own.* EXCLUDE (place) REPLACE (
        coalesce(annotation, other_annotation) AS annotation,
        coalesce(kind, other_kind) AS kind,
        coalesce(has_default, other_has_default) AS has_default,
        coalesce(value, other_value) AS value,
        coalesce(effective, other_effective) AS effective
    )
FROM own
LEFT JOIN merged USING (full_name, overload, position)

-- Public parameters as statistics count them: once per callable, no matter how many aliases,
-- overloads or subclasses it has. If overloads differ, the first one that shows a default is used.
-- A callable that is in several partial dumps of one release is listed under only one of them.
-- `has_default` is NULL for *args and **kwargs, which are neither required nor have a default.
-- release: snapshot_id
-- grain: snapshot, callable and parameter name.
WITH merged AS (
    SELECT counted_id, own_ids FROM snapshot_groups WHERE scope = 'any' AND len(member_ids) > 1
),

counted AS (
    FROM api ANTI JOIN (SELECT unnest(own_ids) AS snapshot_id FROM merged) USING (snapshot_id)
    UNION ALL BY NAME
    SELECT * REPLACE (origin_id AS snapshot_id)
    FROM merged_api
    WHERE merged_api.snapshot_id IN (SELECT counted_id FROM merged)
)

SELECT
    snapshot_id, library, version, source, module, public_name, param, kind, annotation,
    CASE WHEN coalesce(kind, '') NOT LIKE 'var%' THEN has_default END AS has_default,
    value, value_type, number, effective
FROM counted
WHERE is_counted AND param IS NOT NULL

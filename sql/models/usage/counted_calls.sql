-- The calls that usage statistics count: those that resolve to exactly one callable and match its
-- signature. A file that belongs to several scanned projects is counted once, from the latest scan.
-- grain: call. `name` is the callable's preferred public name.
CREATE OR REPLACE MACRO counted_calls(
    for_library := NULL, for_version := NULL, for_project := NULL
) AS TABLE
SELECT
    scans.snapshot_id, site_id, scans.library, scans.version, project, against_id, file, line, cell,
    cell_line, names.preferred_name AS name, sites.public_name, overload, more_positional,
    more_keywords
FROM chosen_scans(for_library, for_version, for_project) AS scans
JOIN call_sites AS sites USING (snapshot_id)
JOIN names ON names.snapshot_id = scans.against_id AND names.public_name = sites.public_name
WHERE sites.kind IN ('call', 'partial') AND candidates = 1 AND overload IS NOT NULL
QUALIFY scanned_at = max(scanned_at) OVER (PARTITION BY scans.library, file)

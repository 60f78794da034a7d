-- The old (`was`) and new (`now`) definition_facts of each name for which they differ.
-- grain: pair and public name of its old snapshot that still resolves.
SELECT pair, public_name, earlier.facts AS was, later.facts AS now
FROM diff_names
JOIN compared_pairs USING (pair)
JOIN definition_facts AS earlier
    ON earlier.snapshot_key = old_key AND earlier.full_name = old_target
JOIN definition_facts AS later ON later.snapshot_key = new_key AND later.full_name = new_target
WHERE pair > 0 AND earlier.facts IS DISTINCT FROM later.facts

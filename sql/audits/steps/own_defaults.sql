-- The audited snapshot's rows of `defaults`, which several rules read.
-- grain: parameter that has a default.
FROM defaults JOIN (SELECT id AS snapshot_id) USING (snapshot_id)

-- The audited snapshot's rows of `params`, which several rules read.
-- grain: parameter.
FROM params JOIN (SELECT id AS snapshot_id) USING (snapshot_id)

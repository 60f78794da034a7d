-- The audited snapshot's rows of `callables`, which several rules read.
-- grain: signature.
FROM callables JOIN (SELECT id AS snapshot_id) USING (snapshot_id)

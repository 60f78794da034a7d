-- The audited snapshot's rows of `api`, which several rules read. They examine signatures, and
-- so not the keywords behind **kwargs.
-- grain: parameter of a callable's primary name.
FROM api JOIN (SELECT id AS snapshot_id) USING (snapshot_id)
WHERE is_primary AND coalesce(declared_by, 'signature') = 'signature'

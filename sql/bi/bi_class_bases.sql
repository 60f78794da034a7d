-- The direct base classes of each class, for BI tools that cannot read the list columns of
-- `classes`.
-- release: snapshot_id
-- grain: snapshot, class and base.
-- column snapshot_id: ID of the snapshot, which is one library as described by one input.
-- column library: Top-level import name of the library.
-- column version: Version of the release. NULL if unknown.
-- column source: Type of input that the release was read from: source, griffe, mypy or catalog.
-- column full_name: Dotted name of the class in the module that defines it.
-- column position: Position in the list of base classes, starting at 0.
-- column base: Full name of the base class.
SELECT
    snapshot_id, library, version, source, full_name,
    generate_subscripts(bases, 1) - 1 AS position,
    unnest(bases) AS base
FROM classes

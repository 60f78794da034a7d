-- The direct bases of classes, for BI tools that cannot read the lists in `classes`.
-- grain: snapshot, class and base.
-- column snapshot_id: The snapshot: one library as one input describes it.
-- column library: Top-level import name.
-- column version: Release. NULL if not told.
-- column source: Kind of input.
-- column full_name: The class, where it is defined.
-- column position: Place among its bases, from 0.
-- column base: Full name of the base class.
SELECT
    snapshot_id, library, version, source, full_name,
    generate_subscripts(bases, 1) - 1 AS position,
    unnest(bases) AS base
FROM classes

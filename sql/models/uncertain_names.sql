-- The names about which a snapshot's definitions say too little, as its reader recorded them.
-- `pattern` is a GLOB pattern for names in `container`, a module or class. The container `*` stands
-- for any object. `reason` is one of these:
--   run_time_name  The code may bind it when it runs.
--   run_time_attribute  The same, but not as an instance method: a constructor or a helper sets
--     it, or a metaclass provides it.
--   run_time_doubt  It is listed, but only a stub or some branches of the code bind it.
--   skipped_name  The input has it, but it could not be read.
--   undefined_export  It is exported, but never defined.
-- grain: snapshot, container and pattern.
-- stored: Diffs and histories read it.
-- refresh: per snapshot
SELECT
    snapshot_id, parent_name(name) AS container, split_part(name, '.', -1) AS pattern,
    code AS reason
FROM diagnostics
WHERE code IN (
    'run_time_name', 'run_time_attribute', 'run_time_doubt', 'skipped_name', 'undefined_export'
)

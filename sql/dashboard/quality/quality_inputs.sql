-- The inputs that the Quality page can be limited to, including the rejected ones.
-- grain: input.
CREATE OR REPLACE MACRO quality_inputs(for_library := NULL) AS TABLE
SELECT input FROM snapshot_choices(for_library := for_library)
UNION
SELECT origin FROM diagnostics WHERE snapshot_id IS NULL AND for_library IS NULL
ORDER BY input

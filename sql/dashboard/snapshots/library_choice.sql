-- The name by which the dashboard selects a library: its distribution if several distributions
-- share the import name, since their numbers must not be mixed in one chart.
CREATE OR REPLACE MACRO library_choice(import_name, distribution_name) AS
CASE
    WHEN distribution_name IS NOT NULL AND import_name IN (
        SELECT shared.library FROM snapshot_identity AS shared
        WHERE NOT shared.is_supplement
        GROUP BY shared.library
        HAVING count(DISTINCT shared.project) > 1
    ) THEN distribution_name
    ELSE import_name
END

-- Says when something happened that is absent in the release `after` and present in `by_release`.
-- The other arguments are as in the table `changes`.
CREATE OR REPLACE MACRO describe_interval(after, by_release, changed_in, is_exact, noted_by) AS
CASE
    WHEN is_exact THEN 'in ' || changed_in
    WHEN noted_by IS NOT NULL THEN 'in ' || changed_in || ', says the ' || noted_by
    ELSE 'after ' || after || ', by ' || by_release
END

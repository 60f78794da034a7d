-- Says when something happened that is absent in the release `after` and present in `by_release`.
-- `previous` is the release before `by_release` on the package index, and `noted` the version that
-- a docstring gives. Either may be NULL.
CREATE OR REPLACE MACRO describe_interval(after, by_release, previous, noted) AS
CASE
    WHEN plain_version(previous) = plain_version(after)
        -- No release fits between two patch numbers that follow each other.
        OR regexp_full_match(after || ' ' || by_release, '\d+(\.\d+){0,2} \d+\.\d+\.\d+')
        AND release_numbers(after)[:2] = release_numbers(by_release)[:2]
        AND release_numbers(after)[3] + 1 = release_numbers(by_release)[3]
        THEN 'in ' || by_release
    WHEN noted IS NOT NULL THEN 'in ' || noted || ', says the docstring'
    ELSE 'after ' || after || ', by ' || by_release
END

-- Whether no release lies between `after` and `by_release`. `previous` is the release before
-- `by_release` on the package index, or NULL.
CREATE OR REPLACE MACRO is_next_release(after, by_release, previous) AS
coalesce(plain_version(previous) = plain_version(after), false)
-- No release fits between two patch numbers that follow each other.
OR regexp_full_match(after || ' ' || by_release, '\d+(\.\d+){0,2} \d+\.\d+\.\d+')
AND release_numbers(after)[:2] = release_numbers(by_release)[:2]
AND release_numbers(after)[3] + 1 = release_numbers(by_release)[3]

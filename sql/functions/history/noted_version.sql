-- The one version among a docstring's notes that lies after the release `after` and is not later
-- than `by_release`. NULL if there is none, or more than one. `after` may be NULL.
CREATE OR REPLACE MACRO noted_version(noted, after, by_release) AS
nullif(regexp_extract(
    array_to_string(list_distinct(list_filter(
        noted,
        lambda note: release_numbers(note) <= release_numbers(by_release)
        AND (after IS NULL OR release_numbers(note) > release_numbers(after))
    )), ' '),
    '^\S+$'
), '')

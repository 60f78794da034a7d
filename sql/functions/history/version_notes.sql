-- The versions of the notes in a description that start with `heading`, such as 'Added', and whose
-- text matches the regular expression `about`.
CREATE OR REPLACE MACRO version_notes(description, heading, about) AS
list_transform(
    list_filter(
        string_split(
            regexp_replace(description, '\b(\w+ (?:in|since) version \d)', chr(10) || '\1', 'g'),
            chr(10)
        ),
        lambda note: starts_with(note, heading || ' in version ')
        AND regexp_matches(trim(regexp_replace(note, '^\w+ in version \S+', '')), about, 'i')
    ),
    lambda note: regexp_extract(note, '\d+(?:\.\d+)*')
)

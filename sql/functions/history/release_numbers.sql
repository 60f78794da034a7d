-- The first three numbers of a version, filled up with zeros: 1.4rc1 gives [1, 4, 0].
CREATE OR REPLACE MACRO release_numbers(spelling) AS
list_resize(
    try_cast(
        string_split(regexp_extract(spelling, '^v?(?:\d+!)?(\d+(?:\.\d+)*)', 1), '.') AS BIGINT[]
    ),
    3, 0
)

-- The sorted members of an annotation's union, without module prefixes. Two spellings of the same
-- type give the same list.
CREATE OR REPLACE MACRO annotation_members(spelling) AS
    list_sort(
        list_distinct(string_split(regexp_replace(spelling, '([A-Za-z_]\w*\.)+', '', 'g'), ' | '))
    )

-- An annotation without what a respelling changes: module prefixes, and the order of a union.
CREATE OR REPLACE MACRO type_words(spelling) AS
    list_sort(list_distinct(string_split(regexp_replace(spelling, '([A-Za-z_]\w*\.)+', '', 'g'), ' | ')))

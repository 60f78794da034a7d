-- The regular expression for a name as users type it. A call's parentheses are dropped, and a space
-- stands for an underscore, a dot or nothing.
CREATE OR REPLACE MACRO search_pattern(typed) AS
regexp_replace(regexp_escape(regexp_replace(typed, '(\S)\s*\(.*', '\1')), '(\\ )+', '[_.]?', 'g')

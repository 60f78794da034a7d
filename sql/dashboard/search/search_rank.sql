-- How well a name matches a search: 0 if its last parts are the text, 1 if they differ only in
-- case, 2 if a part starts with the text, and otherwise 3.
CREATE OR REPLACE MACRO search_rank(found, typed) AS
CASE
    WHEN regexp_matches(found, '(^|\.)' || search_pattern(typed) || '$') THEN 0
    WHEN regexp_matches(found, '(^|\.)' || search_pattern(typed) || '$', 'i') THEN 1
    WHEN regexp_matches(found, '(^|\.)' || search_pattern(typed), 'i') THEN 2
    ELSE 3
END

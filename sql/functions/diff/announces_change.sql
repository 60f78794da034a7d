-- Whether a warning says that the same call will behave differently, and not that it will fail.
CREATE OR REPLACE MACRO announces_change(message) AS
regexp_matches(message, '(?i)\bwill\b|future')
AND NOT regexp_matches(
    message,
    '(?i)(be|been|for) (remov|dropp|delet|disallow|requir)|will (\w+ )?(rais|fail|requir)'
    || '|an error|(not|no longer) (be )?(support|accept|allow|work)|keyword.only'
)

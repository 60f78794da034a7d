-- A deprecation or future warning is gone, so what it announced may have happened. `old` is its
-- message.
-- rule: warning_removed
SELECT
    pair, public_name, 'info' AS severity, param, message AS old,
    'for ' || string_agg(DISTINCT value, ', ' ORDER BY value) AS note
FROM ended_warnings
WHERE error IS NULL
GROUP BY pair, public_name, param, message

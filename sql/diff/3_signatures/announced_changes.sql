-- The parameters of which the old release warned that leaving them out would have another effect,
-- and the new one does not. The library then knows of a change that the values may not show.
-- grain: subject and parameter.
SELECT DISTINCT subject, param
FROM ended_warnings
JOIN (SELECT pair, subject, unnest(names) AS public_name FROM diff_subjects)
    USING (pair, public_name)
WHERE trigger = 'omitted' AND (announces_change(message) OR contains(message, 'default'))

-- Nearly all of a callable's siblings agree on a default, and it has another. Siblings are the
-- subclasses of one base, the callables of one class or module, those of a package whose names end
-- in the same word, and the methods of one name.
-- rule: outlying_default
-- why: People carry over what they learnt from the siblings.
-- remedy: Align the default, or say in the docstring why it differs.
CREATE OR REPLACE MACRO audit_outlying_default(id) AS TABLE
WITH first_bases AS (
    SELECT full_name AS owner, regexp_extract(any_value(bases[1]), '[^.]*$') AS base
    FROM classes
    WHERE snapshot_id = id AND is_under(bases[1], library)
    GROUP BY full_name
),

memberships AS (
    SELECT
        name, last_name, param, callable_id, effective, comparable_value(effective) AS choice,
        unnest([
            CASE
                WHEN callable_kind = 'class' THEN 'subclasses of ' || base || ' in ' || scope
                WHEN owner IS NOT NULL THEN 'methods named ' || last_name
            END,
            CASE
                WHEN owner IS NULL OR callable_kind = 'class' THEN 'callables of ' || module
                ELSE 'methods of ' || scope
            END,
            scope || '.*'
                || nullif(regexp_extract(last_name, '([A-Z][a-z]+|_[a-z]{3,})(\d[dD]?)?$', 1), '')
        ]) AS family
    FROM audited_params(id)
    LEFT JOIN first_bases USING (owner)
    WHERE is_constant(effective)
),

choices AS (
    SELECT
        family, param, choice,
        count(*) AS votes,
        min(effective) AS spelling,
        min(CASE WHEN family LIKE 'methods named %' THEN name ELSE last_name END, 3) AS examples
    FROM memberships
    WHERE family IS NOT NULL
    GROUP BY family, param, choice
),

conventions AS (
    SELECT
        family, param, choice AS usual_choice, spelling AS usual, examples, votes AS usual_votes,
        sum(votes) OVER (PARTITION BY family, param) AS siblings
    FROM choices
    QUALIFY usual_votes >= 3 AND usual_votes >= 0.7 * siblings
),

compared AS (
    SELECT
        name, param, callable_id, effective, family, usual, usual_votes, siblings,
        conventions.examples,
        choice <> usual_choice AND usual_votes >= 5 AND votes <= 2 AS is_outlying,
        -- One that follows the convention of another of its families is no outlier.
        bool_or(choice = usual_choice) OVER (PARTITION BY name, param) AS is_conventional
    FROM memberships
    JOIN choices USING (family, param, choice)
    JOIN conventions USING (family, param)
)

SELECT
    'info' AS severity,
    name, param, callable_id,
    format(
        '{} here, but {} in {} of {} {} that give it a default, such as {}',
        effective, usual, usual_votes, siblings, family, array_to_string(examples, ', ')
    ) AS evidence,
    usual_votes / (siblings + 2) * CASE WHEN 'None' IN (effective, usual) THEN 0.5 ELSE 0.8 END
        AS weight
FROM compared
WHERE is_outlying AND NOT is_conventional
QUALIFY row_number() OVER (PARTITION BY name, param ORDER BY weight DESC, family) = 1

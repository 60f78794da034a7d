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
        name, param, callable_id, value, effective, comparable_value(effective) AS choice,
        unnest([
            CASE
                WHEN callable_kind = 'class' THEN 'subclasses of ' || base || ' in ' || scope
                WHEN owner IS NOT NULL THEN 'methods named ' || last_name
            END,
            CASE
                WHEN owner IS NULL OR callable_kind = 'class' THEN 'callables of ' || module
                ELSE 'methods of ' || scope
            END,
            'callables named ' || scope || '.*'
                || nullif(regexp_extract(last_name, '([A-Z][a-z]+|_[a-z]{3,})(\d[dD]?)?$', 1), '')
        ]) AS family
    FROM audited_params(id)
    LEFT JOIN first_bases USING (owner)
    WHERE is_constant(effective)
),

choices AS (
    SELECT
        family, param, choice, count(*) AS votes,
        sum(count(*)) OVER (PARTITION BY family, param) AS siblings
    FROM memberships
    WHERE family IS NOT NULL
    GROUP BY family, param, choice
),

conventions AS (
    SELECT family, param, choice AS usual_choice, votes AS usual_votes
    FROM choices
    WHERE votes >= 3 AND votes >= 0.7 * siblings
),

outliers AS (
    SELECT name, param, callable_id, value, effective, family, usual_choice, usual_votes, siblings
    FROM memberships
    JOIN choices USING (family, param, choice)
    JOIN conventions USING (family, param)
    -- One that follows the convention of another of its families is no outlier.
    QUALIFY NOT bool_or(choice = usual_choice) OVER (PARTITION BY name, param)
        -- The siblings' None may stand for this very value, so it takes more of them.
        AND usual_votes >= CASE
            WHEN usual_choice = 'None' THEN 9 * votes WHEN choice = 'None' THEN 4 ELSE 3
        END
        AND votes <= 2
),

comparisons AS (
    -- One name can mean two things, so the outlier has to resemble one that follows the convention.
    SELECT
        outliers.*,
        sibling.name AS sibling_name,
        sibling.effective AS usual,
        likeness(own.all_params, other.all_params) AS resemblance
    FROM outliers
    JOIN memberships AS sibling USING (family, param)
    JOIN audited_signatures(id) AS own ON own.name = outliers.name
    JOIN audited_signatures(id) AS other ON other.name = sibling.name
    WHERE sibling.choice = usual_choice AND sibling.value <> outliers.value
        -- A flag, and a parameter whose default is None, are seldom the same thing.
        AND list_sort([outliers.effective, sibling.effective])
            NOT IN (['False', 'None'], ['None', 'True'])
)

SELECT
    'info' AS severity,
    name, param, callable_id,
    format(
        '{} here, but {} in {} of {} {}, such as {}',
        effective, usual, usual_votes, siblings, family, sibling_name
    ) AS evidence,
    usual_votes / (siblings + 1) * resemblance
        * CASE WHEN 'None' IN (effective, usual) THEN 0.6 ELSE 0.85 END AS weight
FROM comparisons
-- A small majority counts only among near twins.
WHERE resemblance >= CASE WHEN usual_votes >= 5 THEN 0.6 ELSE 0.8 END
QUALIFY row_number() OVER (PARTITION BY name, param ORDER BY weight DESC, family, sibling_name) = 1

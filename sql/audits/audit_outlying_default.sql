-- A default differs from the one that nearly all sibling callables use. Callables are siblings if
-- they are subclasses of the same base, belong to the same class or module, belong to the same
-- package and have names that end in the same word, or are methods with the same name.
-- rule: outlying_default
-- why: Callers assume that the default is the same as in the sibling callables.
-- remedy: Use the same default as the siblings, or explain the difference in the docstring.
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
    FROM audited_params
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
    WHERE votes >= audit_thresholds().min_majority
        AND votes >= audit_thresholds().min_agreeing_share * siblings
),

outliers AS (
    SELECT name, param, callable_id, value, effective, family, usual_choice, usual_votes, siblings
    FROM memberships
    JOIN choices USING (family, param, choice)
    JOIN conventions USING (family, param)
    -- A callable that follows the convention of any of its families is not an outlier.
    QUALIFY NOT bool_or(choice = usual_choice) OVER (PARTITION BY name, param)
        -- The siblings may replace None with this same value, so require a larger majority.
        AND usual_votes >= CASE
            WHEN usual_choice = 'None' THEN audit_thresholds().usual_none_ratio * votes
            WHEN choice = 'None' THEN audit_thresholds().min_majority_against_none
            ELSE audit_thresholds().min_majority
        END
        AND votes <= audit_thresholds().max_outliers
),

comparisons AS (
    -- A name can have two meanings, so the outlier's signature must resemble a sibling's.
    SELECT
        outliers.*,
        sibling.name AS sibling_name,
        sibling.effective AS usual,
        signature_similarity(own.all_params, other.all_params) AS similarity
    FROM outliers
    JOIN memberships AS sibling USING (family, param)
    JOIN audited_signatures AS own ON own.name = outliers.name
    JOIN audited_signatures AS other ON other.name = sibling.name
    WHERE sibling.choice = usual_choice AND sibling.value <> outliers.value
        -- A boolean flag and a parameter that defaults to None seldom have the same meaning.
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
    -- Adding 1 to the denominator lowers the weight of small samples.
    usual_votes / (siblings + 1) * similarity
        * CASE
            WHEN 'None' IN (effective, usual) THEN audit_weights().outlier_none
            ELSE audit_weights().outlier_value
        END AS weight
FROM comparisons
-- A small majority counts only if the signatures are nearly identical.
WHERE similarity >= CASE
    WHEN usual_votes >= audit_thresholds().large_majority THEN audit_thresholds().min_similarity
    ELSE audit_thresholds().min_similarity_small_majority
END
QUALIFY row_number() OVER (PARTITION BY name, param ORDER BY weight DESC, family, sibling_name) = 1

-- The docstring states one default, and the code has another.
-- rule: documented_default
-- why: A caller who trusts the documentation gets other behaviour, with no error.
-- remedy: Correct whichever is wrong.
CREATE OR REPLACE MACRO audit_documented_default(id) AS TABLE
WITH stated AS (
    SELECT
        name, param, callable_id, value, value_type, effective, documented,
        -- Prose is loose with case, quotes, backslashes and trailing dots.
        lower(regexp_replace(effective, '[''"\\]|[. ]+[''"]$', '', 'g')) AS bare_effective,
        lower(regexp_replace(documented, '[''"\\]|[. ]+[''"]$', '', 'g')) AS bare_documented
    FROM audited_params(id)
    -- A name or an expression may evaluate to what is documented, and None may stand for it.
    WHERE is_constant(effective) AND is_constant(documented) AND effective <> 'None'
)

SELECT
    'silent' AS severity,
    name, param, callable_id,
    'the code has ' || effective || ', the docstring says ' || documented AS evidence,
    CASE WHEN documented = 'None' THEN 0.75 WHEN value_type = 'bool' THEN 1 ELSE 0.9 END AS weight
FROM stated
WHERE comparable_value(documented) <> comparable_value(value)
    AND comparable_value(documented) <> comparable_value(effective)
    -- Spaces around an operator say nothing, as in '2 * n' and '2*n'.
    AND regexp_replace(bare_documented, ' ?([*+/,]) ?', '\1', 'g')
        <> regexp_replace(bare_effective, ' ?([*+/,]) ?', '\1', 'g')
    -- One word may be short for the other, as 'low' for 'lowpass'.
    AND NOT (
        regexp_full_match(bare_effective || bare_documented, '[a-z]+')
        AND (contains(bare_documented, bare_effective) OR contains(bare_effective, bare_documented))
    )
    -- Prose may round what the code works out, or name just one item of a list.
    AND value_type <> 'expression'
    AND (effective[1] NOT IN ('[', '(') OR documented[1] IN ('[', '(') OR documented = 'None')
    -- Both say "nothing".
    AND NOT (documented = 'None' AND comparable_value(effective) = '()')

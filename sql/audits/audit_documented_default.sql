-- The docstring states a different default than the code has.
-- rule: documented_default
-- why: A caller who relies on the documentation gets different behaviour, without any error.
-- remedy: Correct the docstring or the code, whichever is wrong.
WITH confirmed AS (
    SELECT full_name, param FROM own_defaults WHERE documented = value
),

stated AS (
    SELECT
        name, param, callable_id, value, value_type, effective, documented,
        -- Ignore case, quotes, backslashes and trailing dots, which docstrings use inconsistently.
        lower(regexp_replace(effective, '[''"\\]|[. ]+[''"]$', '', 'g')) AS bare_effective,
        lower(regexp_replace(documented, '[''"\\]|[. ]+[''"]$', '', 'g')) AS bare_documented
    FROM audited_params
    -- The docstring may describe another overload.
    ANTI JOIN confirmed USING (full_name, param)
    -- Compare literals only. A name, an expression or None may result in the documented value.
    WHERE is_constant(effective) AND is_constant(documented) AND effective <> 'None'
)

SELECT
    'silent' AS severity,
    name, param, callable_id,
    'the code has ' || effective || ', the docstring says ' || documented AS evidence,
    CASE
        WHEN documented = 'None' THEN audit_weights().documented_none
        WHEN value_type = 'bool' THEN audit_weights().documented_bool
        ELSE audit_weights().documented_value
    END AS weight
FROM stated
WHERE comparable_value(documented) <> comparable_value(value)
    AND comparable_value(documented) <> comparable_value(effective)
    -- Ignore spaces around operators, as in '2 * n' and '2*n'.
    AND regexp_replace(bare_documented, ' ?([*+/,]) ?', '\1', 'g')
        <> regexp_replace(bare_effective, ' ?([*+/,]) ?', '\1', 'g')
    -- One word may abbreviate the other, as 'low' does 'lowpass'.
    AND NOT (
        regexp_full_match(bare_effective || bare_documented, '[a-z]+')
        AND (contains(bare_documented, bare_effective) OR contains(bare_effective, bare_documented))
    )
    -- A docstring may round a computed value, or mention only one item of a list.
    AND value_type <> 'expression'
    AND (effective[1] NOT IN ('[', '(') OR documented[1] IN ('[', '(') OR documented = 'None')
    -- None and an empty container both mean "no items".
    AND NOT (documented = 'None' AND comparable_value(effective) = '()')

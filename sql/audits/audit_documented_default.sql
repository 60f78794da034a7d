-- The docstring states one default, and the code has another.
-- rule: documented_default
-- why: A caller who trusts the documentation gets other behaviour, with no error.
-- remedy: Correct whichever is wrong.
CREATE OR REPLACE MACRO audit_documented_default(id) AS TABLE
SELECT
    'silent' AS severity,
    name, param, callable_id,
    'the code has ' || effective || ', the docstring says ' || documented AS evidence,
    CASE WHEN documented = 'None' THEN 0.85 WHEN value_type = 'bool' THEN 1 ELSE 0.9 END AS weight
FROM audited_params(id)
WHERE comparable_value(documented) NOT IN (comparable_value(value), comparable_value(effective))
    -- None may stand for what is documented, and a name or an expression may evaluate to it.
    AND effective <> 'None'
    AND is_constant(effective)
    AND is_constant(documented)

-- Whether canonical Python text is a literal: a number, a string, True, False, None, or a tuple or
-- list of those. Names and other expressions are not, because their values cannot be compared.
CREATE OR REPLACE MACRO is_constant(canonical) AS
regexp_full_match(
    canonical,
    '(b?''([^''\\]|\\.)*''|b?"([^"\\]|\\.)*"|True|False|None|-?(inf|\d[\d.]*(e[-+]\d+)?)|[][(), ])+'
)

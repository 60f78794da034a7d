-- Whether canonical text is a number, a string, True, False, None or a tuple or list of such, as
-- opposed to a name or an expression whose value cannot be compared.
CREATE OR REPLACE MACRO is_constant(canonical) AS
regexp_full_match(
    canonical,
    '(b?''([^''\\]|\\.)*''|b?"([^"\\]|\\.)*"|True|False|None|-?(inf|\d[\d.]*(e[-+]\d+)?)|[][(), ])+'
)

-- What a sentence such as "The default will change from 10 to 'auto' in 1.4" announces: a struct of
-- the old value, the new value and the version. A field that is not stated is empty.
CREATE OR REPLACE MACRO announced_default(sentence) AS
regexp_extract(
    regexp_replace(regexp_replace(replace(sentence, '"', ''''), '`', '', 'g'),
        '''(None|True|False)''', '\1', 'g'),
    replace(
        '(?:will|going to) (?:\w+ ){0,2}?(?:'
        || '(?:chang|switch|set)\w*(?:.{0,60}? from (?:\w+=)?VALUE)?.{0,60}? to'
        || '|default to|becomes?|be'
        || ')(?: be)? (?:\w+=)?VALUE(?:[^.]{0,30}? (?:in|from|with) \D{0,25}(\d+(?:\.\d+)+))?',
        'VALUE',
        '(True\b|False\b|None\b|-?\d+(?:\.\d+)?(?:e-?\d+)?|''[^'']*''|\{[^}]*\})'
    ),
    ['old', 'new', 'version']
)

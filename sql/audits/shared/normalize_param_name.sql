-- Normalizes a parameter name by removing case and underscores and replacing common synonyms, so
-- that num_axes and nDims give the same result.
CREATE OR REPLACE MACRO normalize_param_name(param_name) AS
array_to_string(
    list_transform(
        string_split(lower(regexp_replace(param_name, '([a-z])([A-Z])', '\1_\2', 'g')), '_'),
        lambda word: coalesce(
            MAP {
                'axis': 'dim', 'dimension': 'dim', 'axes': 'dims', 'keepdims': 'keepdim',
                'num': 'n', 'nb': 'n', 'iters': 'iter', 'iterations': 'iter',
                'epsilon': 'eps', 'tolerance': 'tol', 'thresh': 'threshold',
                'lr': 'learningrate', 'seed': 'randomstate', 'fun': 'func', 'function': 'func',
                'fname': 'filename', 'directory': 'dir', 'folder': 'dir', 'colour': 'color',
                'separator': 'sep', 'delimiter': 'sep', 'verbosity': 'verbose'
            }[word],
            word
        )
    ),
    ''
)

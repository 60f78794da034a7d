-- A parameter name without case or underscores, and with one word for each set of common synonyms,
-- so that num_axes and nDims come out the same.
CREATE OR REPLACE MACRO name_idea(param_name) AS
array_to_string(
    list_transform(
        string_split(lower(regexp_replace(param_name, '([a-z])([A-Z])', '\1_\2', 'g')), '_'),
        lambda word: coalesce(
            MAP {
                'axis': 'dim', 'dimension': 'dim', 'axes': 'dims', 'dimensions': 'dims',
                'keepdims': 'keepdim', 'num': 'n', 'nb': 'n', 'number': 'n',
                'epsilon': 'eps', 'tolerance': 'tol', 'thresh': 'threshold',
                'iters': 'iter', 'iterations': 'iter', 'maximum': 'max', 'minimum': 'min',
                'lr': 'learningrate', 'seed': 'randomstate', 'idx': 'index',
                'fn': 'func', 'fun': 'func', 'function': 'func', 'cb': 'callback',
                'fname': 'filename', 'directory': 'dir', 'folder': 'dir', 'cfg': 'config',
                'msg': 'message', 'ctx': 'context', 'fmt': 'format', 'colour': 'color',
                'separator': 'sep', 'delimiter': 'sep', 'verbosity': 'verbose'
            }[word],
            word
        )
    ),
    ''
)

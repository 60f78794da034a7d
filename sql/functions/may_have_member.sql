-- Whether a base class defined outside the snapshot may have a member with this name. Only the most
-- common base classes of the standard library are listed. Any other class may have any member.
CREATE OR REPLACE MACRO may_have_member(external_class, member) AS
    CASE
        WHEN regexp_full_match(
            external_class,
            'builtins\.object|abc\.ABC|typing(_extensions)?\.(Generic|Protocol|TypedDict)'
        ) THEN false
        -- The readers record a base class that they cannot resolve as typing.Any.
        WHEN regexp_full_match(external_class, 'typing\.(Any|\w*IO)') THEN true
        WHEN regexp_full_match(external_class, 'builtins\.\w*(Error|Exception|Warning)')
            THEN member IN ('args', 'add_note', 'errno', 'filename', 'strerror', 'with_traceback')
        WHEN regexp_full_match(external_class, 'enum\.\w+|builtins\.(str|int)')
            AND member = upper(member)
            THEN false
        WHEN starts_with(external_class, 'enum.')
            THEN member IN ('name', 'value') OR member[1] = '_'
        WHEN regexp_full_match(
            external_class,
            'builtins\.(dict|list|tuple)|typing\.\w+|collections\.(abc\.\w+|OrderedDict)'
        ) THEN member[1] = '_' OR member IN (
            'add', 'append', 'clear', 'close', 'copy', 'count', 'discard', 'extend', 'fromkeys',
            'get', 'index', 'insert', 'isdisjoint', 'items', 'keys', 'move_to_end', 'pop',
            'popitem', 'remove', 'reverse', 'setdefault', 'sort', 'update', 'values'
        )
        WHEN regexp_full_match(external_class, 'builtins\.str')
            THEN member[1] = '_' OR member IN (
                'capitalize', 'casefold', 'center', 'count', 'encode', 'endswith', 'expandtabs',
                'find', 'format', 'format_map', 'index', 'isalnum', 'isalpha', 'isascii',
                'isdecimal', 'isdigit', 'isidentifier', 'islower', 'isnumeric', 'isprintable',
                'isspace', 'istitle', 'isupper', 'join', 'ljust', 'lower', 'lstrip', 'maketrans',
                'partition', 'removeprefix', 'removesuffix', 'replace', 'rfind', 'rindex', 'rjust',
                'rpartition', 'rsplit', 'rstrip', 'split', 'splitlines', 'startswith', 'strip',
                'swapcase', 'title', 'translate', 'upper', 'zfill'
            )
        WHEN regexp_full_match(external_class, 'builtins\.(int|float)')
            THEN member[1] = '_' OR member IN (
                'as_integer_ratio', 'bit_count', 'bit_length', 'conjugate', 'denominator',
                'from_bytes', 'from_number', 'fromhex', 'hex', 'imag', 'is_integer', 'numerator',
                'real', 'to_bytes'
            )
        WHEN regexp_full_match(external_class, 'builtins\.(set|frozenset)')
            THEN member[1] = '_' OR member IN (
                'add', 'clear', 'copy', 'difference', 'difference_update', 'discard',
                'intersection', 'intersection_update', 'isdisjoint', 'issubset', 'issuperset',
                'pop', 'remove', 'symmetric_difference', 'symmetric_difference_update', 'union',
                'update'
            )
        WHEN regexp_full_match(external_class, 'threading\.Thread')
            THEN member[1] = '_' OR member IN (
                'daemon', 'getName', 'ident', 'isAlive', 'isDaemon', 'is_alive', 'join', 'name',
                'native_id', 'run', 'setDaemon', 'setName', 'start'
            )
        WHEN regexp_full_match(external_class, 'logging\.(Handler|Formatter|Filter)')
            THEN member[1] = '_' OR member IN (
                'acquire', 'addFilter', 'close', 'converter', 'createLock', 'datefmt',
                'default_msec_format', 'default_time_format', 'emit', 'filter', 'filters', 'flush',
                'format', 'formatException', 'formatMessage', 'formatStack', 'formatTime',
                'formatter', 'get_name', 'handle', 'handleError', 'level', 'lock', 'name', 'nlen',
                'release', 'removeFilter', 'setFormatter', 'setLevel', 'set_name', 'usesTime'
            )
        WHEN regexp_full_match(external_class, 'asyncio\.(protocols\.)?(Base|Datagram)?Protocol')
            THEN member[1] = '_' OR member IN (
                'connection_lost', 'connection_made', 'data_received', 'datagram_received',
                'eof_received', 'error_received', 'pause_writing', 'resume_writing'
            )
        WHEN regexp_full_match(external_class, 'io\.(Raw|Buffered|Text)?IOBase')
            THEN member[1] = '_' OR member IN (
                'close', 'closed', 'detach', 'encoding', 'errors', 'fileno', 'flush', 'isatty',
                'newlines', 'read', 'read1', 'readable', 'readall', 'readinto', 'readinto1',
                'readline', 'readlines', 'seek', 'seekable', 'tell', 'truncate', 'writable',
                'write', 'writelines'
            )
        WHEN regexp_full_match(external_class, 'json\.(encoder\.)?JSONEncoder')
            THEN member[1] = '_' OR member IN (
                'allow_nan', 'check_circular', 'default', 'encode', 'ensure_ascii', 'indent',
                'item_separator', 'iterencode', 'key_separator', 'skipkeys', 'sort_keys'
            )
        WHEN regexp_full_match(external_class, 'contextlib\.Abstract\w*ContextManager')
            THEN member[1] = '_'
        ELSE true
    END

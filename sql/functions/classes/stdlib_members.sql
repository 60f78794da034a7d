-- The public members that a common class of the standard library has in any Python version. NULL
-- for any other class.
-- Generated from typeshed by scripts/stdlib_members.py. Do not edit.
CREATE OR REPLACE MACRO stdlib_members(class_name) AS
regexp_extract_all(CASE
    WHEN class_name IN (
        '_collections_abc.Buffer', '_thread._local', 'abc.ABC', 'abc.abstractclassmethod',
        'abc.abstractstaticmethod', 'argparse.FileType', 'argparse.Namespace',
        'builtins.classmethod', 'builtins.enumerate', 'builtins.filter', 'builtins.function',
        'builtins.map', 'builtins.object', 'builtins.reversed', 'builtins.sentinel',
        'builtins.staticmethod', 'builtins.super', 'builtins.zip', 'collections.abc.AsyncIterable',
        'collections.abc.AsyncIterator', 'collections.abc.Awaitable', 'collections.abc.Buffer',
        'collections.abc.Collection', 'collections.abc.Container', 'collections.abc.Hashable',
        'collections.abc.Iterable', 'collections.abc.Iterator', 'collections.abc.MappingView',
        'collections.abc.Reversible', 'collections.abc.Sized', 'collections.abc.ValuesView',
        'contextlib.AbstractAsyncContextManager', 'contextlib.AbstractContextManager',
        'contextlib.AsyncContextDecorator', 'contextlib.ContextDecorator', 'contextlib.aclosing',
        'contextlib.closing', 'contextlib.redirect_stderr', 'contextlib.redirect_stdout',
        'contextlib.suppress', 'enum.verify', 'threading.local', 'typing.Any', 'typing.NewType',
        'typing.ParamSpecArgs', 'typing.ParamSpecKwargs', 'typing.SupportsAbs',
        'typing.SupportsBytes', 'typing.SupportsComplex', 'typing.SupportsFloat',
        'typing.SupportsIndex', 'typing.SupportsInt', 'typing.SupportsRound'
    ) THEN
        ''
    WHEN class_name IN (
        '_io.BufferedRWPair', 'io.BufferedRWPair'
    ) THEN
        'close closed detach fileno flush isatty peek read read1 readable readinto readinto1
        readline readlines seek seekable tell truncate writable write writelines'
    WHEN class_name IN (
        '_io.BufferedRandom', '_io.BufferedReader', 'io.BufferedRandom', 'io.BufferedReader'
    ) THEN
        'close closed detach fileno flush isatty mode name peek raw read read1 readable readinto
        readinto1 readline readlines seek seekable tell truncate writable write writelines'
    WHEN class_name IN (
        '_io.BufferedWriter', 'io.BufferedWriter'
    ) THEN
        'close closed detach fileno flush isatty mode name raw read read1 readable readinto
        readinto1 readline readlines seek seekable tell truncate writable write writelines'
    WHEN class_name IN (
        '_io.BytesIO', 'io.BytesIO'
    ) THEN
        'close closed detach fileno flush getbuffer getvalue isatty mode name read read1 readable
        readinto readinto1 readline readlines seek seekable tell truncate writable write writelines'
    WHEN class_name IN (
        '_io.FileIO', 'io.FileIO'
    ) THEN
        'close closed closefd fileno flush isatty mode name read readable readall readinto readline
        readlines seek seekable tell truncate writable write writelines'
    WHEN class_name IN (
        '_io.IncrementalNewlineDecoder', 'io.IncrementalNewlineDecoder'
    ) THEN
        'decode getstate newlines reset setstate'
    WHEN class_name IN (
        '_io.StringIO', 'io.StringIO'
    ) THEN
        'buffer close closed detach encoding errors fileno flush getvalue isatty line_buffering mode
        name newlines read readable readline readlines seek seekable tell truncate writable write
        writelines'
    WHEN class_name IN (
        '_io.TextIOWrapper', 'io.TextIOWrapper'
    ) THEN
        'buffer close closed detach encoding errors fileno flush isatty line_buffering mode name
        newlines read readable readline readlines reconfigure seek seekable tell truncate writable
        write write_through writelines'
    WHEN class_name IN (
        '_queue.Empty', 'argparse.ArgumentTypeError', 'builtins.ArithmeticError',
        'builtins.AssertionError', 'builtins.BaseException', 'builtins.BufferError',
        'builtins.BytesWarning', 'builtins.DeprecationWarning', 'builtins.EOFError',
        'builtins.EncodingWarning', 'builtins.Exception', 'builtins.FloatingPointError',
        'builtins.FutureWarning', 'builtins.GeneratorExit', 'builtins.ImportWarning',
        'builtins.IndexError', 'builtins.KeyError', 'builtins.KeyboardInterrupt',
        'builtins.LookupError', 'builtins.MemoryError', 'builtins.NotImplementedError',
        'builtins.OverflowError', 'builtins.PendingDeprecationWarning',
        'builtins.PythonFinalizationError', 'builtins.RecursionError', 'builtins.ReferenceError',
        'builtins.ResourceWarning', 'builtins.RuntimeError', 'builtins.RuntimeWarning',
        'builtins.StopAsyncIteration', 'builtins.SyntaxWarning', 'builtins.SystemError',
        'builtins.TypeError', 'builtins.UnicodeError', 'builtins.UnicodeWarning',
        'builtins.UserWarning', 'builtins.ValueError', 'builtins.Warning',
        'builtins.ZeroDivisionError', 'queue.Empty', 'queue.Full', 'queue.ShutDown',
        'threading.BrokenBarrierError', 'threading.ThreadError'
    ) THEN
        'add_note args with_traceback'
    WHEN class_name IN (
        '_queue.SimpleQueue', 'queue.SimpleQueue'
    ) THEN
        'empty get get_nowait put put_nowait qsize'
    WHEN class_name IN (
        '_thread.LockType', '_thread.lock', 'multiprocessing.dummy.Lock', 'threading.Lock'
    ) THEN
        'acquire acquire_lock locked locked_lock release release_lock'
    WHEN class_name IN (
        '_thread.RLock', 'multiprocessing.dummy.RLock', 'threading.RLock'
    ) THEN
        'acquire locked release'
    WHEN class_name IN (
        '_thread._ExceptHookArgs', 'threading.ExceptHookArgs'
    ) THEN
        'count exc_traceback exc_type exc_value index n_fields n_sequence_fields n_unnamed_fields
        thread'
    WHEN class_name IN (
        'abc.ABCMeta'
    ) THEN
        'mro register'
    WHEN class_name IN (
        'abc.abstractproperty', 'builtins.property'
    ) THEN
        'deleter fdel fget fset getter setter'
    WHEN class_name IN (
        'annotationlib.ForwardRef', 'typing.ForwardRef'
    ) THEN
        'evaluate'
    WHEN class_name IN (
        'argparse.Action', 'argparse.BooleanOptionalAction'
    ) THEN
        'choices const default dest format_usage help metavar nargs option_strings required type'
    WHEN class_name IN (
        'argparse.ArgumentDefaultsHelpFormatter', 'argparse.HelpFormatter',
        'argparse.MetavarTypeHelpFormatter', 'argparse.RawDescriptionHelpFormatter',
        'argparse.RawTextHelpFormatter'
    ) THEN
        'add_argument add_arguments add_text add_usage end_section format_help start_section'
    WHEN class_name IN (
        'argparse.ArgumentError'
    ) THEN
        'add_note args argument_name message with_traceback'
    WHEN class_name IN (
        'argparse.ArgumentParser'
    ) THEN
        'add_argument add_argument_group add_help add_mutually_exclusive_group add_subparsers
        allow_abbrev argument_default color conflict_handler convert_arg_line_to_args description
        epilog error exit exit_on_error format_help format_usage formatter_class
        fromfile_prefix_chars get_default parse_args parse_intermixed_args parse_known_args
        parse_known_intermixed_args prefix_chars print_help print_usage prog register set_defaults
        suggest_on_error usage'
    WHEN class_name IN (
        'asyncio.BaseProtocol', 'asyncio.protocols.BaseProtocol'
    ) THEN
        'connection_lost connection_made pause_writing resume_writing'
    WHEN class_name IN (
        'asyncio.BufferedProtocol', 'asyncio.protocols.BufferedProtocol'
    ) THEN
        'buffer_updated connection_lost connection_made eof_received get_buffer pause_writing
        resume_writing'
    WHEN class_name IN (
        'asyncio.DatagramProtocol', 'asyncio.protocols.DatagramProtocol'
    ) THEN
        'connection_lost connection_made datagram_received error_received pause_writing
        resume_writing'
    WHEN class_name IN (
        'asyncio.Protocol', 'asyncio.protocols.Protocol'
    ) THEN
        'connection_lost connection_made data_received eof_received pause_writing resume_writing'
    WHEN class_name IN (
        'asyncio.SubprocessProtocol', 'asyncio.protocols.SubprocessProtocol'
    ) THEN
        'connection_lost connection_made pause_writing pipe_connection_lost pipe_data_received
        process_exited resume_writing'
    WHEN class_name IN (
        'asyncio.TimeoutError', 'asyncio.exceptions.TimeoutError', 'builtins.BlockingIOError',
        'builtins.BrokenPipeError', 'builtins.ChildProcessError', 'builtins.ConnectionAbortedError',
        'builtins.ConnectionError', 'builtins.ConnectionRefusedError',
        'builtins.ConnectionResetError', 'builtins.EnvironmentError', 'builtins.FileExistsError',
        'builtins.FileNotFoundError', 'builtins.IOError', 'builtins.InterruptedError',
        'builtins.IsADirectoryError', 'builtins.NotADirectoryError', 'builtins.OSError',
        'builtins.PermissionError', 'builtins.ProcessLookupError', 'builtins.TimeoutError',
        'concurrent.futures.TimeoutError', 'dbm.dumb.error', 'io.BlockingIOError',
        'io.UnsupportedOperation', 'os.error', 'posix.error', 'resource.error', 'select.error',
        'socket.error', 'socket.timeout', 'ssl.socket_error'
    ) THEN
        'add_note args characters_written errno filename filename2 strerror winerror with_traceback'
    WHEN class_name IN (
        'builtins.AttributeError'
    ) THEN
        'add_note args name obj with_traceback'
    WHEN class_name IN (
        'builtins.BaseExceptionGroup', 'builtins.ExceptionGroup'
    ) THEN
        'add_note args derive exceptions message split subgroup with_traceback'
    WHEN class_name IN (
        'builtins.ImportCycleError', 'builtins.ImportError', 'builtins.ModuleNotFoundError'
    ) THEN
        'add_note args msg name name_from path with_traceback'
    WHEN class_name IN (
        'builtins.IndentationError', 'builtins.SyntaxError', 'builtins.TabError'
    ) THEN
        'add_note args end_lineno end_offset filename lineno msg offset print_file_and_line text
        with_traceback'
    WHEN class_name IN (
        'builtins.NameError', 'builtins.UnboundLocalError'
    ) THEN
        'add_note args name with_traceback'
    WHEN class_name IN (
        'builtins.StopIteration'
    ) THEN
        'add_note args value with_traceback'
    WHEN class_name IN (
        'builtins.SystemExit'
    ) THEN
        'add_note args code with_traceback'
    WHEN class_name IN (
        'builtins.UnicodeDecodeError', 'builtins.UnicodeEncodeError',
        'builtins.UnicodeTranslateError'
    ) THEN
        'add_note args encoding end object reason start with_traceback'
    WHEN class_name IN (
        'builtins.WindowsError', 'nt.error', 'winreg.error'
    ) THEN
        'add_note args errno filename filename2 strerror winerror with_traceback'
    WHEN class_name IN (
        'builtins.bool', 'builtins.int', 'tkinter.getint', 'xmlrpc.client.Boolean',
        'xmlrpc.client.boolean'
    ) THEN
        'as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer
        numerator real to_bytes'
    WHEN class_name IN (
        'builtins.bytearray'
    ) THEN
        'append capitalize center clear copy count decode endswith expandtabs extend find fromhex
        hex index insert isalnum isalpha isascii isdigit islower isspace istitle isupper join ljust
        lower lstrip maketrans partition pop remove removeprefix removesuffix replace resize reverse
        rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase
        take_bytes title translate upper zfill'
    WHEN class_name IN (
        'builtins.bytes'
    ) THEN
        'capitalize center count decode endswith expandtabs find fromhex hex index isalnum isalpha
        isascii isdigit islower isspace istitle isupper join ljust lower lstrip maketrans partition
        removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split
        splitlines startswith strip swapcase title translate upper zfill'
    WHEN class_name IN (
        'builtins.complex'
    ) THEN
        'conjugate from_number imag real'
    WHEN class_name IN (
        'builtins.dict', 'typing.Dict'
    ) THEN
        'clear copy fromkeys get items keys pop popitem setdefault update values'
    WHEN class_name IN (
        'builtins.float', 'tkinter.getdouble'
    ) THEN
        'as_integer_ratio conjugate from_number fromhex hex imag is_integer real'
    WHEN class_name IN (
        'builtins.frozendict'
    ) THEN
        'copy fromkeys get items keys values'
    WHEN class_name IN (
        'builtins.frozenset', 'typing.FrozenSet'
    ) THEN
        'copy difference intersection isdisjoint issubset issuperset symmetric_difference union'
    WHEN class_name IN (
        'builtins.list', 'typing.List'
    ) THEN
        'append clear copy count extend index insert pop remove reverse sort'
    WHEN class_name IN (
        'builtins.memoryview', 'sqlite3.Binary', 'sqlite3.dbapi2.Binary'
    ) THEN
        'c_contiguous cast contiguous count f_contiguous format hex index itemsize nbytes ndim obj
        readonly release shape strides suboffsets tobytes tolist toreadonly'
    WHEN class_name IN (
        'builtins.range'
    ) THEN
        'count index start step stop'
    WHEN class_name IN (
        'builtins.set', 'typing.Set'
    ) THEN
        'add clear copy difference difference_update discard intersection intersection_update
        isdisjoint issubset issuperset pop remove symmetric_difference symmetric_difference_update
        union update'
    WHEN class_name IN (
        'builtins.slice'
    ) THEN
        'indices start step stop'
    WHEN class_name IN (
        'builtins.str', 'importlib.resources.Resource', 'typing.Text'
    ) THEN
        'capitalize casefold center count encode endswith expandtabs find format format_map index
        isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace
        istitle isupper join ljust lower lstrip maketrans partition removeprefix removesuffix
        replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip
        swapcase title translate upper zfill'
    WHEN class_name IN (
        'builtins.tuple', 'collections.abc.Sequence', 'typing.NamedTuple', 'typing.Tuple'
    ) THEN
        'count index'
    WHEN class_name IN (
        'builtins.type', 'enum.EnumMeta', 'enum.EnumType', 'typing.Type'
    ) THEN
        'mro'
    WHEN class_name IN (
        'collections.ChainMap', 'typing.ChainMap'
    ) THEN
        'clear copy fromkeys get items keys maps new_child parents pop popitem setdefault update
        values'
    WHEN class_name IN (
        'collections.Counter', 'typing.Counter'
    ) THEN
        'clear copy elements fromkeys get items keys most_common pop popitem setdefault subtract
        total update values'
    WHEN class_name IN (
        'collections.OrderedDict', 'typing.OrderedDict'
    ) THEN
        'clear copy fromkeys get items keys move_to_end pop popitem setdefault update values'
    WHEN class_name IN (
        'collections.UserDict'
    ) THEN
        'clear copy data fromkeys get items keys pop popitem setdefault update values'
    WHEN class_name IN (
        'collections.UserList'
    ) THEN
        'append clear copy count data extend index insert pop remove reverse sort'
    WHEN class_name IN (
        'collections.UserString'
    ) THEN
        'capitalize casefold center count data encode endswith expandtabs find format format_map
        index isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable
        isspace istitle isupper join ljust lower lstrip maketrans partition removeprefix
        removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith
        strip swapcase title translate upper zfill'
    WHEN class_name IN (
        'collections.abc.AsyncGenerator'
    ) THEN
        'aclose asend athrow'
    WHEN class_name IN (
        'collections.abc.Coroutine', 'collections.abc.Generator', 'threading.serialize_iterator',
        'typing.AwaitableGenerator'
    ) THEN
        'close send throw'
    WHEN class_name IN (
        'collections.abc.ItemsView', 'collections.abc.KeysView', 'collections.abc.Set'
    ) THEN
        'isdisjoint'
    WHEN class_name IN (
        'collections.abc.Mapping'
    ) THEN
        'get items keys values'
    WHEN class_name IN (
        'collections.abc.MutableMapping'
    ) THEN
        'clear get items keys pop popitem setdefault update values'
    WHEN class_name IN (
        'collections.abc.MutableSequence'
    ) THEN
        'append clear count extend index insert pop remove reverse'
    WHEN class_name IN (
        'collections.abc.MutableSet'
    ) THEN
        'add clear discard isdisjoint pop remove'
    WHEN class_name IN (
        'collections.defaultdict', 'typing.DefaultDict'
    ) THEN
        'clear copy default_factory fromkeys get items keys pop popitem setdefault update values'
    WHEN class_name IN (
        'collections.deque', 'typing.Deque'
    ) THEN
        'append appendleft clear copy count extend extendleft index insert maxlen pop popleft remove
        reverse rotate'
    WHEN class_name IN (
        'contextlib.AsyncExitStack'
    ) THEN
        'aclose callback enter_async_context enter_context pop_all push push_async_callback
        push_async_exit'
    WHEN class_name IN (
        'contextlib.ExitStack'
    ) THEN
        'callback close enter_context pop_all push'
    WHEN class_name IN (
        'contextlib.chdir'
    ) THEN
        'path'
    WHEN class_name IN (
        'contextlib.nullcontext'
    ) THEN
        'enter_result'
    WHEN class_name IN (
        'datetime.date', 'sqlite3.Date', 'sqlite3.dbapi2.Date'
    ) THEN
        'ctime day fromisocalendar fromisoformat fromordinal fromtimestamp isocalendar isoformat
        isoweekday max min month replace resolution strftime strptime timetuple today toordinal
        weekday year'
    WHEN class_name IN (
        'datetime.datetime', 'sqlite3.dbapi2.Timestamp'
    ) THEN
        'astimezone combine ctime date day dst fold fromisocalendar fromisoformat fromordinal
        fromtimestamp hour isocalendar isoformat isoweekday max microsecond min minute month now
        replace resolution second strftime strptime time timestamp timetuple timetz today toordinal
        tzinfo tzname utcfromtimestamp utcnow utcoffset utctimetuple weekday year'
    WHEN class_name IN (
        'datetime.time', 'sqlite3.Time', 'sqlite3.dbapi2.Time'
    ) THEN
        'dst fold fromisoformat hour isoformat max microsecond min minute replace resolution second
        strftime strptime tzinfo tzname utcoffset'
    WHEN class_name IN (
        'datetime.timedelta'
    ) THEN
        'days max microseconds min resolution seconds total_seconds'
    WHEN class_name IN (
        'datetime.timezone'
    ) THEN
        'dst fromutc max min tzname utc utcoffset'
    WHEN class_name IN (
        'datetime.tzinfo'
    ) THEN
        'dst fromutc tzname utcoffset'
    WHEN class_name IN (
        'enum.Enum', 'enum.Flag', 'enum.ReprEnum'
    ) THEN
        'name value'
    WHEN class_name IN (
        'enum.EnumCheck'
    ) THEN
        'CONTINUOUS NAMED_FLAGS UNIQUE capitalize casefold center count encode endswith expandtabs
        find format format_map index isalnum isalpha isascii isdecimal isdigit isidentifier islower
        isnumeric isprintable isspace istitle isupper join ljust lower lstrip maketrans name
        partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip
        split splitlines startswith strip swapcase title translate upper value zfill'
    WHEN class_name IN (
        'enum.EnumDict', 'enum._EnumDict'
    ) THEN
        'clear copy fromkeys get items keys member_names pop popitem setdefault update values'
    WHEN class_name IN (
        'enum.FlagBoundary'
    ) THEN
        'CONFORM EJECT KEEP STRICT capitalize casefold center count encode endswith expandtabs find
        format format_map index isalnum isalpha isascii isdecimal isdigit isidentifier islower
        isnumeric isprintable isspace istitle isupper join ljust lower lstrip maketrans name
        partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip
        split splitlines startswith strip swapcase title translate upper value zfill'
    WHEN class_name IN (
        'enum.IntEnum', 'enum.IntFlag'
    ) THEN
        'as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer name
        numerator real to_bytes value'
    WHEN class_name IN (
        'enum.StrEnum'
    ) THEN
        'capitalize casefold center count encode endswith expandtabs find format format_map index
        isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace
        istitle isupper join ljust lower lstrip maketrans name partition removeprefix removesuffix
        replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip
        swapcase title translate upper value zfill'
    WHEN class_name IN (
        'enum.auto', 'enum.member', 'enum.nonmember'
    ) THEN
        'value'
    WHEN class_name IN (
        'enum.property'
    ) THEN
        'clsname deleter fdel fget fset getter member name overwrite_doc setter'
    WHEN class_name IN (
        'html.parser.HTMLParser'
    ) THEN
        'CDATA_CONTENT_ELEMENTS RCDATA_CONTENT_ELEMENTS cdata_elem check_for_whole_start_tag
        clear_cdata_mode close convert_charrefs feed get_starttag_text getpos goahead handle_charref
        handle_comment handle_data handle_decl handle_endtag handle_entityref handle_pi
        handle_startendtag handle_starttag interesting lasttag lineno offset parse_bogus_comment
        parse_comment parse_declaration parse_endtag parse_html_declaration parse_marked_section
        parse_pi parse_starttag rawdata reset set_cdata_mode unknown_decl updatepos'
    WHEN class_name IN (
        'io.BufferedIOBase'
    ) THEN
        'close closed detach fileno flush isatty read read1 readable readinto readinto1 readline
        readlines seek seekable tell truncate writable write writelines'
    WHEN class_name IN (
        'io.IOBase'
    ) THEN
        'close closed fileno flush isatty read readable readline readlines seek seekable tell
        truncate writable write writelines'
    WHEN class_name IN (
        'io.RawIOBase'
    ) THEN
        'close closed fileno flush isatty read readable readall readinto readline readlines seek
        seekable tell truncate writable write writelines'
    WHEN class_name IN (
        'io.Reader'
    ) THEN
        'read'
    WHEN class_name IN (
        'io.TextIOBase'
    ) THEN
        'close closed detach encoding errors fileno flush isatty newlines read readable readline
        readlines seek seekable tell truncate writable write writelines'
    WHEN class_name IN (
        'io.Writer'
    ) THEN
        'write'
    WHEN class_name IN (
        'json.JSONDecodeError', 'json.decoder.JSONDecodeError'
    ) THEN
        'add_note args colno doc lineno msg pos with_traceback'
    WHEN class_name IN (
        'json.JSONDecoder', 'json.decoder.JSONDecoder'
    ) THEN
        'array_hook decode object_hook object_pairs_hook parse_constant parse_float parse_int
        raw_decode strict'
    WHEN class_name IN (
        'json.JSONEncoder', 'json.encoder.JSONEncoder'
    ) THEN
        'allow_nan check_circular default encode ensure_ascii indent item_separator iterencode
        key_separator skipkeys sort_keys'
    WHEN class_name IN (
        'logging.BufferingFormatter'
    ) THEN
        'format formatFooter formatHeader linefmt'
    WHEN class_name IN (
        'logging.FileHandler'
    ) THEN
        'acquire addFilter baseFilename close createLock delay emit encoding errors filter filters
        flush format formatter get_name handle handleError level lock mode name release removeFilter
        setFormatter setLevel setStream set_name stream terminator'
    WHEN class_name IN (
        'logging.Filter'
    ) THEN
        'filter name nlen'
    WHEN class_name IN (
        'logging.Filterer'
    ) THEN
        'addFilter filter filters removeFilter'
    WHEN class_name IN (
        'logging.Formatter'
    ) THEN
        'converter datefmt default_msec_format default_time_format format formatException
        formatMessage formatStack formatTime usesTime'
    WHEN class_name IN (
        'logging.Handler', 'logging.NullHandler'
    ) THEN
        'acquire addFilter close createLock emit filter filters flush format formatter get_name
        handle handleError level lock name release removeFilter setFormatter setLevel set_name'
    WHEN class_name IN (
        'logging.LogRecord'
    ) THEN
        'args asctime created exc_info exc_text filename funcName getMessage levelname levelno
        lineno message module msecs msg name pathname process processName relativeCreated stack_info
        taskName thread threadName'
    WHEN class_name IN (
        'logging.Logger', 'logging.RootLogger'
    ) THEN
        'addFilter addHandler callHandlers critical debug disabled error exception fatal filter
        filters findCaller getChild getChildren getEffectiveLevel handle handlers hasHandlers info
        isEnabledFor level log makeRecord manager name parent propagate removeFilter removeHandler
        root setLevel warn warning'
    WHEN class_name IN (
        'logging.LoggerAdapter'
    ) THEN
        'critical debug error exception extra getEffectiveLevel hasHandlers info isEnabledFor log
        logger manager merge_extra name process setLevel warn warning'
    WHEN class_name IN (
        'logging.Manager'
    ) THEN
        'disable emittedNoHandlerWarning getLogger logRecordFactory loggerClass loggerDict root
        setLogRecordFactory setLoggerClass'
    WHEN class_name IN (
        'logging.PercentStyle', 'logging.StringTemplateStyle'
    ) THEN
        'asctime_format asctime_search default_format format usesTime validate validation_pattern'
    WHEN class_name IN (
        'logging.PlaceHolder'
    ) THEN
        'append loggerMap'
    WHEN class_name IN (
        'logging.StrFormatStyle'
    ) THEN
        'asctime_format asctime_search default_format field_spec fmt_spec format usesTime validate
        validation_pattern'
    WHEN class_name IN (
        'logging.StreamHandler'
    ) THEN
        'acquire addFilter close createLock emit filter filters flush format formatter get_name
        handle handleError level lock name release removeFilter setFormatter setLevel setStream
        set_name stream terminator'
    WHEN class_name IN (
        'multiprocessing.dummy.Barrier', 'threading.Barrier'
    ) THEN
        'abort broken n_waiting parties reset wait'
    WHEN class_name IN (
        'multiprocessing.dummy.BoundedSemaphore', 'multiprocessing.dummy.Semaphore',
        'threading.BoundedSemaphore', 'threading.Semaphore'
    ) THEN
        'acquire release'
    WHEN class_name IN (
        'multiprocessing.dummy.Condition', 'threading.Condition'
    ) THEN
        'acquire locked notify notifyAll notify_all release wait wait_for'
    WHEN class_name IN (
        'multiprocessing.dummy.Event', 'threading.Event'
    ) THEN
        'clear isSet is_set set wait'
    WHEN class_name IN (
        'multiprocessing.dummy.JoinableQueue', 'multiprocessing.dummy.Queue', 'queue.LifoQueue',
        'queue.PriorityQueue', 'queue.Queue'
    ) THEN
        'all_tasks_done empty full get get_nowait is_shutdown join maxsize mutex not_empty not_full
        put put_nowait qsize queue shutdown task_done unfinished_tasks'
    WHEN class_name IN (
        're.Match'
    ) THEN
        'end endpos expand group groupdict groups lastgroup lastindex pos re regs span start string'
    WHEN class_name IN (
        're.Pattern'
    ) THEN
        'findall finditer flags fullmatch groupindex groups match pattern prefixmatch scanner search
        split sub subn'
    WHEN class_name IN (
        'shutil.ExecError'
    ) THEN
        'add_note args characters_written errno filename filename2 strerror with_traceback'
    WHEN class_name IN (
        'string.Formatter'
    ) THEN
        'check_unused_args convert_field format format_field get_field get_value parse vformat'
    WHEN class_name IN (
        'string.Template'
    ) THEN
        'braceidpattern delimiter flags get_identifiers idpattern is_valid pattern safe_substitute
        substitute template'
    WHEN class_name IN (
        'threading.Thread'
    ) THEN
        'daemon getName ident isDaemon is_alive join name native_id run setDaemon setName start'
    WHEN class_name IN (
        'threading.Timer'
    ) THEN
        'args cancel daemon finished function getName ident interval isDaemon is_alive join kwargs
        name native_id run setDaemon setName start'
    WHEN class_name IN (
        'typing.AbstractSet', 'typing.ItemsView', 'typing.KeysView'
    ) THEN
        'copy_with isdisjoint'
    WHEN class_name IN (
        'typing.AsyncContextManager', 'typing.AsyncIterable', 'typing.AsyncIterator',
        'typing.Awaitable', 'typing.Collection', 'typing.Container', 'typing.ContextManager',
        'typing.Hashable', 'typing.Iterable', 'typing.Iterator', 'typing.MappingView',
        'typing.Reversible', 'typing.Sized', 'typing.ValuesView'
    ) THEN
        'copy_with'
    WHEN class_name IN (
        'typing.AsyncGenerator'
    ) THEN
        'aclose asend athrow copy_with'
    WHEN class_name IN (
        'typing.BinaryIO', 'typing.IO'
    ) THEN
        'close closed fileno flush isatty mode name read readable readline readlines seek seekable
        tell truncate writable write writelines'
    WHEN class_name IN (
        'typing.Coroutine', 'typing.Generator'
    ) THEN
        'close copy_with send throw'
    WHEN class_name IN (
        'typing.Mapping'
    ) THEN
        'copy_with get items keys values'
    WHEN class_name IN (
        'typing.Match'
    ) THEN
        'copy_with end endpos expand group groupdict groups lastgroup lastindex pos re regs span
        start string'
    WHEN class_name IN (
        'typing.MutableMapping'
    ) THEN
        'clear copy_with get items keys pop popitem setdefault update values'
    WHEN class_name IN (
        'typing.MutableSequence'
    ) THEN
        'append clear copy_with count extend index insert pop remove reverse'
    WHEN class_name IN (
        'typing.MutableSet'
    ) THEN
        'add clear copy_with discard isdisjoint pop remove'
    WHEN class_name IN (
        'typing.ParamSpec'
    ) THEN
        'args evaluate_default has_default kwargs'
    WHEN class_name IN (
        'typing.Pattern'
    ) THEN
        'copy_with findall finditer flags fullmatch groupindex groups match pattern prefixmatch
        scanner search split sub subn'
    WHEN class_name IN (
        'typing.Sequence'
    ) THEN
        'copy_with count index'
    WHEN class_name IN (
        'typing.TextIO'
    ) THEN
        'buffer close closed encoding errors fileno flush isatty line_buffering mode name newlines
        read readable readline readlines seek seekable tell truncate writable write writelines'
    WHEN class_name IN (
        'typing.TypeAliasType'
    ) THEN
        'evaluate_value'
    WHEN class_name IN (
        'typing.TypeVar'
    ) THEN
        'evaluate_bound evaluate_constraints evaluate_default has_default'
    WHEN class_name IN (
        'typing.TypeVarTuple'
    ) THEN
        'evaluate_default has_default'
END, '\w+')

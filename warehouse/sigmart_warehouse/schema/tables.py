"""Every table of the warehouse. NULL means unknown or not applicable, never Python's None."""

from dataclasses import replace

from sigmart_warehouse.schema.declarations import Column, ColumnType, Reference, Table
from sigmart_warehouse.schema.usage_tables import USAGE_TABLES


def nullable(name: str, type: ColumnType, comment: str) -> Column:
    """Declare a column that can be NULL."""
    return Column(name, type, comment, nullable=True)


SNAPSHOT_COLUMNS = (
    Column("snapshot_id", "VARCHAR", "The snapshot: one library as one input describes it."),
    Column("library", "VARCHAR", "Top-level import name, such as sklearn; or stdlib."),
    nullable("version", "VARCHAR", "Version of the release. NULL if it is unknown."),
    Column("source", "VARCHAR", "Kind of input: source (Python code), griffe, mypy or catalog."),
)
IN_SNAPSHOT = Reference("snapshots", ("snapshot_id",))
OF_CALLABLE = Reference("callables", ("callable_id",))

MODULE = Column("module", "VARCHAR", "Module that holds the definition.")
NAME = Column("name", "VARCHAR", "Last part of the full name.")
OWNER = nullable("owner", "VARCHAR", "Full name of the enclosing class. NULL at module level.")
LINE = nullable("line", "INTEGER", "Line of the definition in its file. NULL if unknown.")
DEPRECATED = nullable("deprecated", "VARCHAR", "The deprecation message. NULL if there is none.")
CALLABLE_ID = Column("callable_id", "VARCHAR", "Identifies one signature in one snapshot.")
FULL_NAME = Column("full_name", "VARCHAR", "Dotted name of the callable where it is defined.")
ORDINAL = Column(
    "ordinal", "INTEGER", "Number of this signature among those of one full name, from 0."
)
POSITION = Column("position", "INTEGER", "Position in the signature, from 0, counting self.")
PARAM_KIND = nullable(
    "kind",
    "VARCHAR",
    "positional_only, positional_or_keyword, var_positional, keyword_only or var_keyword. "
    "NULL if unknown.",
)
ANNOTATION = nullable(
    "annotation", "VARCHAR", "Type annotation in modern syntax. NULL if absent or unknown."
)
HAS_DEFAULT = nullable(
    "has_default",
    "BOOLEAN",
    "Whether a default exists. NULL if unknown, or if a decorator supplies the argument.",
)
DEFAULT_VALUE = (
    nullable(
        "value",
        "VARCHAR",
        "The default in the signature, as Python text in one standard spelling (1e-4 is "
        "0.0001). A default of None is the text None. NULL if there is no "
        "default or its value is unknown.",
    ),
    Column(
        "value_type",
        "VARCHAR",
        "Type of value: none, bool, int, float, complex, str, bytes, tuple, list, dict, set, "
        "name, expression, opaque (text that is not Python, such as a repr) or unknown.",
    ),
    nullable("number", "DOUBLE", "The value, if it is an int or a float."),
    nullable(
        "documented", "VARCHAR", "The default that the docstring states, as canonical Python."
    ),
    nullable(
        "effective",
        "VARCHAR",
        "The value that really applies when the argument is omitted. It differs from value "
        "if the function replaces a placeholder such as None. NULL if unknown.",
    ),
    nullable(
        "effective_from",
        "VARCHAR",
        "Where the effective value was found: signature, constant, body, attribute (the initial "
        "value of the attribute that the body falls back to), warning (a warning states it) or "
        "docstring (only documented); "
        "or, for a default of None, what the function does with it: passed_on (only forwards "
        "it or tests whether it is true), computed (replaces it with a value that is not "
        "constant, or leaves that to other code), kept (stores or ignores it) or compiled (the "
        "body is not Python). sentinel, with "
        "no effective value, is an object that means not given and that the function never "
        "replaces.",
    ),
    nullable(
        "effective_when",
        "VARCHAR",
        "The condition under which effective applies, as Python, if other arguments can change "
        "it: train_size is None. Otherwise NULL.",
    ),
    nullable(
        "setting",
        "VARCHAR",
        "The setting that supplies the value, as the code reads it: os.getenv('PORT'). The "
        "effective value is then unknown. NULL if there is none.",
    ),
    nullable(
        "resolved",
        "VARCHAR",
        "If the default is written as a name, the full name of the object behind it. Two "
        "spellings of one object are equal here.",
    ),
)
PARAM_NOTICES = (
    DEPRECATED,
    nullable(
        "former_name",
        "VARCHAR",
        "Another keyword for the parameter: an old name that a decorator still accepts, or the "
        "name of a pydantic field that has an alias.",
    ),
    nullable(
        "warns_if_positional",
        "BOOLEAN",
        "True if passing it by position works but gives a warning. Otherwise NULL.",
    ),
)
PARAM_MEANING = (
    nullable(
        "choices",
        "VARCHAR[]",
        "Every accepted value, as canonical Python. NULL if unknown, or if the parameter also "
        "accepts values that cannot be listed, such as any number.",
    ),
    nullable(
        "choices_evidence",
        "VARCHAR",
        "Where the choices were found: validation (a check in the body), constraints (a table "
        "that the class declares), literal or enum (the annotation), or docstring.",
    ),
    nullable(
        "choices_enforced",
        "BOOLEAN",
        "True if the code raises an error for any other value. False if the choices are only "
        "annotated or documented.",
    ),
    nullable(
        "numeric_range",
        "VARCHAR",
        "An interval such as [0, 1), outside of which the code declares or checks that numbers are "
        "not accepted. NULL if none is known.",
    ),
    nullable("description", "VARCHAR", "The parameter's docstring text, as plain text."),
)
RESOLVED_ANNOTATION = nullable(
    "resolved_annotation",
    "VARCHAR",
    "The annotation with the library's type aliases replaced by what they stand for. NULL if "
    "there is none, or if an earlier sigmart read the input.",
)
SUMMARY = nullable("summary", "VARCHAR", "First paragraph of the docstring, as plain text.")
DEPRECATION_DETAILS = (
    nullable("param", "VARCHAR", "The deprecated parameter. NULL if the whole object is."),
    Column("message", "VARCHAR", "The whole message. A part computed at run time is in braces."),
    nullable("since", "VARCHAR", "Version that deprecated it. NULL if not stated."),
    nullable("removal", "VARCHAR", "Version that is to remove it. NULL if not stated."),
    nullable("replacement", "VARCHAR", "What to use instead. NULL if not stated."),
    Column(
        "evidence",
        "VARCHAR",
        "decorator, warning (in the body), module_getattr, docstring, sentinel (a default that "
        "marks it as deprecated), or dump (another tool recorded it).",
    ),
)

SNAPSHOTS = Table(
    "snapshots",
    grain="loaded snapshot",
    key=("snapshot_id",),
    columns=(
        *SNAPSHOT_COLUMNS,
        Column("origin", "VARCHAR", "The file or folder that was read."),
        Column("loaded_at", "TIMESTAMP", "When it was read, in UTC."),
        Column(
            "is_complete",
            "BOOLEAN",
            "True if the input is a whole package. A mypy cache or a catalog may "
            "lack modules or names.",
        ),
        nullable("distribution", "VARCHAR", "Name on the package index, such as scikit-learn."),
        nullable("version_key", "VARCHAR", "Text for ORDER BY that sorts versions by PEP 440."),
        Column("knows_defaults", "BOOLEAN", "Whether the input contains default values."),
        nullable(
            "released_at",
            "TIMESTAMP",
            "When the release was first uploaded to the package index, in UTC, or the date that "
            "was given with the input. NULL if unknown.",
        ),
        nullable(
            "previous_version",
            "VARCHAR",
            "The final release before this one on the package index, whether or not it is loaded. "
            "NULL if unknown.",
        ),
        nullable(
            "knows_warnings",
            "BOOLEAN",
            "Whether `warnings` covers it. False for a dump; NULL if an earlier sigmart read it.",
        ),
        nullable(
            "python_version",
            "VARCHAR",
            "The Python version for which tests of sys.version_info were decided. NULL for a "
            "dump, and for code that was read before sigmart recorded choices, descriptions, "
            "keywords, dead names and the deprecations table.",
        ),
    ),
)

MODULES = Table(
    "modules",
    grain="module",
    key=("snapshot_id", "module"),
    references=(IN_SNAPSHOT,),
    columns=(
        *SNAPSHOT_COLUMNS,
        Column("module", "VARCHAR", "Dotted name."),
        nullable(
            "is_read",
            "BOOLEAN",
            "False if the module could not be read. NULL in a catalog, which lists only some "
            "of a module's names.",
        ),
        nullable("is_package", "BOOLEAN", "Whether it is an __init__ file. NULL if unknown."),
        nullable("file", "VARCHAR", "Its file, relative to the import root. NULL if unknown."),
        Column(
            "is_open",
            "BOOLEAN",
            "Whether it may have more names than are listed, for example through __getattr__.",
        ),
    ),
)
IN_MODULE = Reference("modules", ("snapshot_id", "module"))

CLASSES = Table(
    "classes",
    grain="class",
    key=("snapshot_id", "module", "full_name"),
    references=(IN_MODULE,),
    columns=(
        *SNAPSHOT_COLUMNS,
        Column("full_name", "VARCHAR", "Dotted name of the class where it is defined."),
        NAME,
        MODULE,
        OWNER,
        Column("bases", "VARCHAR[]", "Full names of the direct base classes."),
        Column("mro", "VARCHAR[]", "Method resolution order as full names, from the class itself."),
        LINE,
        DEPRECATED,
        SUMMARY,
    ),
)

CALLABLES = Table(
    "callables",
    grain="signature, where it is defined",
    key=("callable_id",),
    references=(IN_MODULE,),
    columns=(
        *SNAPSHOT_COLUMNS,
        CALLABLE_ID,
        FULL_NAME,
        NAME,
        MODULE,
        OWNER,
        nullable(
            "kind",
            "VARCHAR",
            "function, method, classmethod, staticmethod, property, or class for a constructor "
            "stated under the class's own name. NULL if unknown.",
        ),
        Column(
            "role",
            "VARCHAR",
            "def, overload, implementation, getter, setter, deleter, or variable for a callable "
            "bound by assignment.",
        ),
        ORDINAL,
        replace(ANNOTATION, name="return_type"),
        LINE,
        DEPRECATED,
        nullable(
            "returns",
            "VARCHAR",
            "Full name of the library's class that a call returns; Self for the class of the "
            "object it is called on. Alternatives are joined by |, and ? stands for a class of "
            "another library.",
        ),
        nullable(
            "is_async",
            "BOOLEAN",
            "Whether it is an async def. NULL if unknown, if a decorator may change what a call "
            "returns, or if it is a plain def that returns an awaitable.",
        ),
        nullable(
            "is_abstract",
            "BOOLEAN",
            "Whether a subclass must override it before it can be instantiated."
            "  NULL if unknown, or if it is "
            "marked abstract in a class that is not known to enforce that.",
        ),
        SUMMARY,
        nullable(
            "other_keywords",
            "VARCHAR",
            "What happens to a keyword in **kwargs that the keywords table does not list: "
            "rejected (an error) or ignored. NULL if unknown, or if there is no **kwargs. "
            "A pydantic model may ignore keywords without having **kwargs.",
        ),
        nullable(
            "forwards_to",
            "VARCHAR",
            "Full name of the library's callable that receives its **kwargs, if there is one.",
        ),
        nullable(
            "wraps",
            "VARCHAR",
            "If it takes only *args and **kwargs, and always forwards both unchanged: the full "
            "name of the callable that gets them.",
        ),
        nullable(
            "stray_docs",
            "VARCHAR[]",
            "Parameters that its docstring describes, but that it does not accept. NULL if none.",
        ),
        nullable("only_raises", "BOOLEAN", "True if its body is known to do nothing but raise."),
        nullable(
            "own_calls",
            "VARCHAR[]",
            "How the other methods of its class call it, which an override must accept. "
            "(_, fast=) is one positional argument and a keyword. NULL if no call is seen.",
        ),
    ),
)

PARAMS = Table(
    "params",
    grain="parameter, self included",
    key=("callable_id", "position"),
    references=(OF_CALLABLE,),
    columns=(
        *SNAPSHOT_COLUMNS,
        CALLABLE_ID,
        FULL_NAME,
        MODULE,
        ORDINAL,
        POSITION,
        nullable(
            "name", "VARCHAR", "Name, without * or **. NULL if the input does not contain it."
        ),
        PARAM_KIND,
        ANNOTATION,
        HAS_DEFAULT,
        Column("is_receiver", "BOOLEAN", "Whether it is a method's self or cls."),
        *PARAM_NOTICES,
        *PARAM_MEANING,
        RESOLVED_ANNOTATION,
    ),
)

KEYWORDS = Table(
    "keywords",
    grain="keyword that a signature accepts through **kwargs",
    key=("callable_id", "name"),
    references=(OF_CALLABLE,),
    columns=(
        *SNAPSHOT_COLUMNS,
        CALLABLE_ID,
        FULL_NAME,
        MODULE,
        ORDINAL,
        Column("name", "VARCHAR", "The keyword."),
        nullable("value", "VARCHAR", "Its default, as canonical Python. NULL if none or unknown."),
        Column(
            "evidence",
            "VARCHAR",
            "read (the body takes it from **kwargs), forwarded (another callable takes it), "
            "typed_dict (the annotation of **kwargs lists it) or docstring (only documented).",
        ),
        Column("taken_by", "VARCHAR", "Full name of the callable that finally takes it."),
        ANNOTATION,
        HAS_DEFAULT,
        *(replace(column, nullable=True) for column in DEFAULT_VALUE[1:]),
        DEPRECATED,
        *PARAM_MEANING,
    ),
)

DEFAULTS = Table(
    "defaults",
    grain="parameter that has a default",
    key=("callable_id", "position"),
    references=(Reference("params", ("callable_id", "position")),),
    columns=(
        *SNAPSHOT_COLUMNS,
        CALLABLE_ID,
        FULL_NAME,
        MODULE,
        ORDINAL,
        POSITION,
        nullable("param", "VARCHAR", "Name of the parameter. NULL if unknown."),
        nullable("text", "VARCHAR", "The default exactly as the input wrote it. NULL if unknown."),
        *DEFAULT_VALUE,
        nullable("effective_file", "VARCHAR", "File in which the effective value was found."),
        nullable("effective_line", "INTEGER", "Line on which the effective value was found."),
    ),
)

VARIABLES = Table(
    "variables",
    grain="module or class attribute that has no signature of its own",
    key=("snapshot_id", "module", "full_name"),
    references=(IN_MODULE,),
    columns=(
        *SNAPSHOT_COLUMNS,
        Column("full_name", "VARCHAR", "Dotted name of the attribute where it is defined."),
        NAME,
        MODULE,
        OWNER,
        ANNOTATION,
        nullable("value", "VARCHAR", "Canonical Python, if it is a known constant."),
        nullable("alias_of", "VARCHAR", "Full name of the definition that it is another name for."),
        nullable("instance_of", "VARCHAR", "Full name of the library's class that its value has."),
        Column(
            "is_accessor",
            "BOOLEAN",
            "Whether it is a namespace of methods, such as pandas.Series.str. Those of its "
            "class then have public names under it.",
        ),
        nullable("aliased_type", "VARCHAR", "The type that it stands for, if it is a type alias."),
        LINE,
    ),
)

CROSS_REFS = Table(
    "cross_refs",
    grain="name that refers to a definition elsewhere",
    key=("snapshot_id", "module", "name"),
    references=(IN_MODULE,),
    columns=(
        *SNAPSHOT_COLUMNS,
        Column("module", "VARCHAR", "Module that holds the name."),
        Column("name", "VARCHAR", "The name as that module binds it."),
        Column("target", "VARCHAR", "Full name of what it refers to, perhaps in another library."),
        nullable(
            "exported_by",
            "VARCHAR",
            "Why the module exports the name: all (listed in __all__), package (imported in an "
            "__init__), star (import *), alias (import x as x), private_module (imported from a "
            "private module), or "
            "private_target (defined in a private module). NULL if it is only imported.",
        ),
        nullable(
            "is_own_use",
            "BOOLEAN",
            "True if the name is reachable, but the module evidently imports it for its own code.",
        ),
        nullable(
            "definition",
            "VARCHAR",
            "Full name of what it finally reaches, after every further import and alias in the "
            "snapshot. Join it to `full_name`. NULL if an earlier sigmart read the input.",
        ),
        nullable(
            "definition_kind",
            "VARCHAR",
            "module, class, callable or variable: which table has the definition. NULL if it is "
            "not in the snapshot.",
        ),
    ),
)

DEPRECATED_DEFINITIONS = Table(
    "deprecated_definitions",
    grain="deprecated object or parameter in Python code, where it is defined",
    references=(IN_MODULE,),
    columns=(
        *SNAPSHOT_COLUMNS,
        Column("full_name", "VARCHAR", "Dotted name of the object where it is defined."),
        MODULE,
        *DEPRECATION_DETAILS,
    ),
)

WARNED_DEFINITIONS = Table(
    "warned_definitions",
    grain="warning of a callable or class, and way to get it; the view `warnings` has them by "
    "public name, and explains the columns",
    references=(IN_SNAPSHOT,),
    columns=(
        *SNAPSHOT_COLUMNS,
        MODULE,
        Column("full_name", "VARCHAR", "Full name of the callable or class."),
        nullable("param", "VARCHAR", "The parameter or keyword that decides, if one does."),
        Column("trigger", "VARCHAR", "call, passed, value or omitted."),
        nullable("values", "VARCHAR[]", "The values that give it, as canonical Python."),
        nullable("condition", "VARCHAR", "What else must hold. NULL if nothing."),
        nullable("category", "VARCHAR", "The class of the warning or error. NULL if unknown."),
        Column("message", "VARCHAR", "The message. {class} stands for the caller's class."),
        *(one for one in DEPRECATION_DETAILS if one.name in ("since", "removal", "replacement")),
        nullable("helper", "VARCHAR", "The function that gives it, if that is another."),
        Column(
            "is_error",
            "BOOLEAN",
            "True if it is no warning, but an error that the body raises at once for that "
            "argument. The diff uses those to see what a warning has become.",
        ),
    ),
)

DEAD_NAMES = Table(
    "dead_names",
    grain="name that the code still mentions, but that fails whenever it is used",
    references=(IN_MODULE,),
    columns=(
        *SNAPSHOT_COLUMNS,
        Column("full_name", "VARCHAR", "Dotted name of the object where it is defined."),
        MODULE,
        Column(
            "evidence",
            "VARCHAR",
            "only_raises (a function, property or constructor), proxy (an object whose use "
            "raises), refused (by the module's __getattr__) or missing_target (of a lazy import).",
        ),
        nullable("message", "VARCHAR", "The message of the error. NULL if unknown."),
    ),
)

PUBLIC_NAME = Column(
    "public_name", "VARCHAR", "A dotted name by which users can import or access it."
)
NAMING = (
    Column("preferred_name", "VARCHAR", "The one public name of this object that sigmart shows."),
    Column("is_inherited", "BOOLEAN", "Whether the member or constructor comes from a base class."),
    Column(
        "is_primary",
        "BOOLEAN",
        "True for one public name of each definition. Filter on it to count a callable once, not "
        "once per alias or inheriting class.",
    ),
)

IS_EXPORTED = nullable(
    "is_exported",
    "BOOLEAN",
    "Whether users reach it from the library's entry points, by name or as what a call returns. "
    "False for what only implements them. NULL if an earlier sigmart read the input.",
)

NAMES = Table(
    "names",
    grain="public name",
    key=("snapshot_id", "public_name"),
    derived_from=("modules", "classes", "callables", "variables", "cross_refs"),
    references=(IN_SNAPSHOT,),
    columns=(
        *SNAPSHOT_COLUMNS,
        PUBLIC_NAME,
        nullable(
            "kind",
            "VARCHAR",
            "module, class, callable or variable. NULL if the target is not in the snapshot.",
        ),
        Column("target", "VARCHAR", "Full name of the object where it is defined."),
        nullable(
            "via_module",
            "VARCHAR",
            "Module that exports the name, or for a member its class.",
        ),
        nullable("via_class", "VARCHAR", "Full name of the class that it is a member of."),
        nullable(
            "module",
            "VARCHAR",
            "Module that defines the object. For a class, the one that defines its constructor.",
        ),
        nullable(
            "full_name",
            "VARCHAR",
            "The callable that a call runs: for a class, its constructor. NULL if unknown.",
        ),
        *NAMING,
        IS_EXPORTED,
        DEPRECATED,
    ),
)

API = Table(
    "api",
    grain="parameter of each public name, as a caller sees it; a signature without "
    "parameters has one row",
    key=("snapshot_id", "public_name", "overload", "position"),
    derived_from=("names", "callables", "params", "defaults", "keywords"),
    references=(Reference("names", ("snapshot_id", "public_name")), OF_CALLABLE),
    columns=(
        *SNAPSHOT_COLUMNS,
        PUBLIC_NAME,
        Column("overload", "INTEGER", "Number of this signature among those of the name, from 0."),
        nullable(
            "position",
            "INTEGER",
            "Position from 0, not counting self. The keywords behind **kwargs come after it, in "
            "alphabetical order. NULL if there is no parameter.",
        ),
        nullable(
            "param", "VARCHAR", "Name, without * or **. NULL if there is none or it is unknown."
        ),
        PARAM_KIND,
        ANNOTATION,
        HAS_DEFAULT,
        *(replace(column, nullable=True) for column in DEFAULT_VALUE),
        nullable("callable_kind", "VARCHAR", "class for a constructor, else as callables.kind."),
        nullable(
            "callable_id", "VARCHAR", "The signature. NULL for a class without a constructor."
        ),
        FULL_NAME,
        MODULE,
        *NAMING,
        Column(
            "is_counted",
            "BOOLEAN",
            "True for exactly one row of each callable's parameter. Statistics count these rows, "
            "so that aliases, overloads, subclasses and forwarding do not count it again.",
        ),
        *PARAM_NOTICES,
        *PARAM_MEANING,
        nullable(
            "callable_deprecated",
            "VARCHAR",
            "The deprecation message of the callable or class itself. NULL if there is none.",
        ),
        IS_EXPORTED,
        RESOLVED_ANNOTATION,
        nullable(
            "declared_by",
            "VARCHAR",
            "signature; or, for a keyword behind **kwargs: body (the function reads it), "
            "forwarding (a callable that gets the **kwargs takes it), typed_dict or docstring. "
            "NULL if there is no parameter.",
        ),
    ),
)

DEPRECATIONS = Table(
    "deprecations",
    grain="deprecated public name, or deprecated parameter of a public name",
    key=("snapshot_id", "public_name", "param"),
    references=(IN_SNAPSHOT,),
    columns=(*SNAPSHOT_COLUMNS, PUBLIC_NAME, *DEPRECATION_DETAILS, *NAMING, IS_EXPORTED),
)

DIAGNOSTICS = Table(
    "diagnostics",
    grain="problem found while loading; a rejected input has no snapshot",
    references=(IN_SNAPSHOT,),
    columns=(
        *(replace(column, nullable=True) for column in SNAPSHOT_COLUMNS),
        Column("origin", "VARCHAR", "The file or folder concerned."),
        Column("severity", "VARCHAR", "info (repaired), warning (skipped) or error (rejected)."),
        Column("code", "VARCHAR", "Kind of problem, such as doubled_root."),
        Column("message", "VARCHAR", "What was found, and what was done or can be done about it."),
        nullable("module", "VARCHAR", "The module concerned, if any."),
        nullable("name", "VARCHAR", "Full name of the callable concerned, if any."),
    ),
)

TABLES = (
    SNAPSHOTS,
    MODULES,
    CLASSES,
    CALLABLES,
    PARAMS,
    DEFAULTS,
    KEYWORDS,
    VARIABLES,
    CROSS_REFS,
    DEPRECATED_DEFINITIONS,
    WARNED_DEFINITIONS,
    DEAD_NAMES,
    NAMES,
    API,
    DEPRECATIONS,
    DIAGNOSTICS,
    *USAGE_TABLES,
)
# The others have a Parquet file in each snapshot's folder, and `api` is a view of them.
LAKE_TABLES = tuple(table for table in TABLES if table is not API)

"""Every table of the warehouse. NULL means unknown or not applicable, never Python's None."""

from dataclasses import replace

from sigmart_warehouse.schema.declarations import Column, ColumnType, Reference, Table
from sigmart_warehouse.schema.usage_tables import USAGE_TABLES


def maybe(name: str, type: ColumnType, comment: str) -> Column:
    return Column(name, type, comment, nullable=True)


SNAPSHOT_COLUMNS = (
    Column("snapshot_id", "VARCHAR", "The snapshot: one library as one input describes it."),
    Column("library", "VARCHAR", "Top-level import name, such as sklearn; or stdlib."),
    maybe("version", "VARCHAR", "Release. NULL if neither the input nor the user gave one."),
    Column("source", "VARCHAR", "Kind of input: catalog, mypy, griffe or source."),
)
IN_SNAPSHOT = Reference("snapshots", ("snapshot_id",))
OF_CALLABLE = Reference("callables", ("callable_id",))

MODULE = Column("module", "VARCHAR", "Module that holds the definition.")
NAME = Column("name", "VARCHAR", "Last part of the full name.")
OWNER = maybe("owner", "VARCHAR", "Full name of the enclosing class. NULL at module level.")
LINE = maybe("line", "INTEGER", "Line of the definition in its module's file, if told.")
DEPRECATED = maybe("deprecated", "VARCHAR", "The deprecation notice. NULL if none is stated.")
CALLABLE_ID = Column("callable_id", "VARCHAR", "One signature; unique in the warehouse.")
FULL_NAME = Column("full_name", "VARCHAR", "Dotted name of the callable where it is defined.")
ORDINAL = Column("ordinal", "INTEGER", "Counts the signatures of one full name, from 0.")
POSITION = Column("position", "INTEGER", "Place in the signature, from 0, self included.")
PARAM_KIND = maybe(
    "kind",
    "VARCHAR",
    "positional_only, positional_or_keyword, var_positional, keyword_only or var_keyword. "
    "NULL if not told.",
)
ANNOTATION = maybe(
    "annotation", "VARCHAR", "Type as modern Python. NULL if absent or not told by the source."
)
HAS_DEFAULT = maybe(
    "has_default",
    "BOOLEAN",
    "Whether a default exists. NULL if not told, or if a decorator passes it.",
)
DEFAULT_VALUE = (
    maybe(
        "value",
        "VARCHAR",
        "The written default as canonical Python; None is the text None. NULL if there is no "
        "default or its value is not told.",
    ),
    Column(
        "value_type",
        "VARCHAR",
        "Type of value: none, bool, int, float, complex, str, bytes, tuple, list, dict, set, "
        "name, expression, opaque or unknown.",
    ),
    maybe("number", "DOUBLE", "The value, if it is an int or a float."),
    maybe("documented", "VARCHAR", "The default that the docstring states, as canonical Python."),
    maybe("effective", "VARCHAR", "What applies when the argument is left out. NULL if unknown."),
    maybe(
        "effective_from",
        "VARCHAR",
        "Where the effective value was found: signature, constant, body or docstring; "
        "passed_on for a None that the body only hands on or tests for truth, computed for one "
        "that it replaces by no one constant, kept for one that it stores or passes over.",
    ),
    maybe(
        "resolved",
        "VARCHAR",
        "If the default is written as a name, the full name of the object behind it. Two "
        "spellings of one object are equal here.",
    ),
)
PARAM_NOTICES = (
    DEPRECATED,
    maybe("former_name", "VARCHAR", "An earlier keyword for it that a decorator still accepts."),
    maybe(
        "warns_if_positional",
        "BOOLEAN",
        "True if a decorator still accepts it by position, but with a warning. Else NULL.",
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
        Column("is_complete", "BOOLEAN", "True for a whole package; never for a cache or catalog."),
        maybe("distribution", "VARCHAR", "Name on the package index, such as scikit-learn."),
        maybe("version_key", "VARCHAR", "Sorts and compares as the version does under PEP 440."),
        Column("knows_defaults", "BOOLEAN", "Whether the input tells the values of defaults."),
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
        maybe(
            "is_read",
            "BOOLEAN",
            "False if the module could not be read. NULL in a catalog, which lists only some "
            "of a module's names.",
        ),
        maybe("is_package", "BOOLEAN", "Whether it is an __init__ file. NULL if not told."),
        maybe("file", "VARCHAR", "Its file, relative to the import root. NULL if not told."),
        Column(
            "is_open",
            "BOOLEAN",
            "Whether it may offer names that are not listed, as through a module __getattr__.",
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
        maybe(
            "kind",
            "VARCHAR",
            "function, method, classmethod, staticmethod, property, or class for a constructor "
            "stated under the class's own name. NULL if not told.",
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
        maybe(
            "returns",
            "VARCHAR",
            "Full name of the library's class that a call returns; Self for the receiver. "
            "Alternatives are joined by |, with ? for one from outside the library.",
        ),
        maybe(
            "is_async",
            "BOOLEAN",
            "Whether it is an async def. NULL if not told, if a decorator may change what a call "
            "gives, or if a plain def is seen to return something to await.",
        ),
        maybe(
            "is_abstract",
            "BOOLEAN",
            "Whether a subclass must override it to have instances. NULL if not told, or if it is "
            "marked abstract in a class that is not known to enforce that.",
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
        maybe("name", "VARCHAR", "Name, without stars. NULL if the input lost it."),
        PARAM_KIND,
        ANNOTATION,
        HAS_DEFAULT,
        Column("is_receiver", "BOOLEAN", "Whether it is a method's self or cls."),
        *PARAM_NOTICES,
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
        maybe("param", "VARCHAR", "Name of the parameter. NULL if the input lost it."),
        maybe("text", "VARCHAR", "The default as the input spelt it. NULL if not told."),
        *DEFAULT_VALUE,
        maybe("effective_file", "VARCHAR", "File in which the effective value was found."),
        maybe("effective_line", "INTEGER", "Line on which the effective value was found."),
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
        maybe("value", "VARCHAR", "Canonical Python, if it is a known constant."),
        maybe("alias_of", "VARCHAR", "Full name of the definition that it is another name for."),
        maybe("instance_of", "VARCHAR", "Full name of the library's class that its value has."),
        Column(
            "is_accessor",
            "BOOLEAN",
            "Whether it is a namespace of methods, such as pandas.Series.str. Those of its "
            "class then have public names under it.",
        ),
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
        maybe(
            "exported_by",
            "VARCHAR",
            "Why the module offers the name: all (listed in __all__), package (imported in an "
            "__init__), star, alias (x as x), private_module (imported from one), or "
            "private_target (defined in one, by a route not told). NULL for a plain import.",
        ),
    ),
)

PUBLIC_NAME = Column("public_name", "VARCHAR", "A name by which users can reach it.")
NAMING = (
    Column("preferred_name", "VARCHAR", "The best of the public names of the same object."),
    Column("is_inherited", "BOOLEAN", "Whether the member or constructor comes from a base class."),
    Column(
        "is_primary",
        "BOOLEAN",
        "True for one public name of each definition. Filter on it to count a callable once, not "
        "once per alias or inheriting class.",
    ),
)

NAMES = Table(
    "names",
    grain="public name",
    key=("snapshot_id", "public_name"),
    references=(IN_SNAPSHOT,),
    columns=(
        *SNAPSHOT_COLUMNS,
        PUBLIC_NAME,
        maybe(
            "kind",
            "VARCHAR",
            "module, class, callable or variable. NULL if the target is not in the snapshot.",
        ),
        Column("target", "VARCHAR", "Full name of the object where it is defined."),
        maybe("via_module", "VARCHAR", "Module that offers the name, or its outermost class."),
        maybe("via_class", "VARCHAR", "Full name of the class that it is a member of."),
        maybe("module", "VARCHAR", "Module that defines its signature, else the target."),
        maybe(
            "full_name",
            "VARCHAR",
            "The callable that a call runs: for a class, its constructor. NULL if unknown.",
        ),
        *NAMING,
    ),
)

API = Table(
    "api",
    grain="parameter as a caller sees it, or per public signature that has none",
    key=("snapshot_id", "public_name", "overload", "position"),
    references=(Reference("names", ("snapshot_id", "public_name")), OF_CALLABLE),
    columns=(
        *SNAPSHOT_COLUMNS,
        PUBLIC_NAME,
        Column("overload", "INTEGER", "Counts the signatures shown for the name, from 0."),
        maybe("position", "INTEGER", "Place from 0, without self. NULL if there is no parameter."),
        maybe("param", "VARCHAR", "Name, without stars. NULL if there is none, or it was lost."),
        PARAM_KIND,
        ANNOTATION,
        HAS_DEFAULT,
        *(replace(column, nullable=True) for column in DEFAULT_VALUE),
        maybe("callable_kind", "VARCHAR", "class for a constructor, else as callables.kind."),
        maybe("callable_id", "VARCHAR", "The signature. NULL for a class without a constructor."),
        FULL_NAME,
        MODULE,
        *NAMING,
        Column(
            "is_counted",
            "BOOLEAN",
            "True for the one row of each callable and parameter name that statistics count, "
            "whatever its aliases, overloads and inheriting classes.",
        ),
        *PARAM_NOTICES,
    ),
)

DIAGNOSTICS = Table(
    "diagnostics",
    grain="thing repaired, skipped or rejected; a rejected input has no snapshot",
    references=(IN_SNAPSHOT,),
    columns=(
        *(replace(column, nullable=True) for column in SNAPSHOT_COLUMNS),
        Column("origin", "VARCHAR", "The file or folder concerned."),
        Column("severity", "VARCHAR", "info (repaired), warning (skipped) or error (rejected)."),
        Column("code", "VARCHAR", "Kind of problem, such as doubled_root."),
        Column("message", "VARCHAR", "What was found, and what was done or can be done about it."),
        maybe("module", "VARCHAR", "The module concerned, if any."),
        maybe("name", "VARCHAR", "Full name of the callable concerned, if any."),
    ),
)

TABLES = (
    SNAPSHOTS,
    MODULES,
    CLASSES,
    CALLABLES,
    PARAMS,
    DEFAULTS,
    VARIABLES,
    CROSS_REFS,
    NAMES,
    API,
    DIAGNOSTICS,
    *USAGE_TABLES,
)

"""The tables that `sigmart usage` fills. A scan is stored in the lake like a snapshot."""

from sigmart_warehouse.schema.declarations import Column, Reference, Table

SCAN_COLUMNS = (
    Column("snapshot_id", "VARCHAR", "The scan: one project against one release."),
    Column("library", "VARCHAR", "The library that the project was scanned for."),
    Column("version", "VARCHAR", "The version of that library.", nullable=True),
    Column("source", "VARCHAR", "Always usage."),
)
_SITE_KEY = ("snapshot_id", "site_id", "candidate")
_SITE = (
    Column("site_id", "INTEGER", "Number of the use within its scan, from 0, in code order."),
    Column("candidate", "INTEGER", "Number of one possible target of the use, from 0."),
)

USAGE_SCANS = Table(
    "usage_scans",
    grain="project that `sigmart usage` scanned against a release",
    key=("snapshot_id",),
    columns=(
        *SCAN_COLUMNS,
        Column("project", "VARCHAR", "The paths that were scanned."),
        Column("against_source", "VARCHAR", "Source of the snapshot that calls were bound to."),
        Column("scanned_at", "TIMESTAMP", "When it was scanned, in UTC."),
        Column("files", "INTEGER", "Python files and notebooks found."),
        Column("skipped", "INTEGER", "Files and cells that could not be read."),
        Column("library_calls", "INTEGER", "Calls resolved to the library."),
        Column("other_calls", "INTEGER", "Calls resolved to builtins, the project or other code."),
        Column("unresolved_calls", "INTEGER", "Calls of something unknown, perhaps the library."),
    ),
)

CALL_SITES = Table(
    "call_sites",
    grain="use of the library in a scanned project, and each possible target of that use",
    key=_SITE_KEY,
    references=(Reference("usage_scans", ("snapshot_id",)),),
    columns=(
        *SCAN_COLUMNS,
        *_SITE,
        Column(
            "candidates", "INTEGER", "Number of possible targets; above 1 if the type is unsure."
        ),
        Column("file", "VARCHAR", "Absolute path of the file."),
        Column(
            "line",
            "INTEGER",
            "Line where the use starts. In a notebook, the line of the .ipynb file; see cell_line.",
        ),
        Column("end_line", "INTEGER", "Last line in the file."),
        Column("cell", "INTEGER", "Notebook cell, from 1.", nullable=True),
        Column("cell_line", "INTEGER", "Line within that cell, from 1.", nullable=True),
        Column(
            "kind",
            "VARCHAR",
            "call, partial (a functools.partial that is never called), forwarded (the keywords "
            "that a constructor's **kwargs forwards to a base class), reference, import, "
            "assignment (to an attribute), string (a dotted name in a string), or "
            "unresolved (a method call on an object of unknown type, where the library has such "
            "a method).",
        ),
        Column("name", "VARCHAR", "Dotted name as the code spells it, or an unresolved method."),
        Column("public_name", "VARCHAR", "What is called, as `api` names it.", nullable=True),
        Column(
            "overload",
            "INTEGER",
            "The first signature in `api` that the arguments fit. NULL if none does.",
            nullable=True,
        ),
        Column(
            "is_lookup", "BOOLEAN", "False if an earlier line, such as an import, looked it up."
        ),
        Column(
            "more_positional", "BOOLEAN", "Whether a *args in the call passes unknown arguments."
        ),
        Column(
            "more_keywords", "BOOLEAN", "Whether a **kwargs in the call passes unknown keywords."
        ),
        Column(
            "guards",
            "VARCHAR[]",
            "The exceptions that an enclosing try catches, and the word release if it runs only "
            "after a check of the library's version or features. The word reassigned means that "
            "the receiver's class is only assumed from an earlier annotation, and self_set that "
            "the project sets the attribute itself.",
        ),
    ),
)

CALL_ARGUMENTS = Table(
    "call_arguments",
    grain="argument of a call that fits a signature",
    references=(Reference("call_sites", _SITE_KEY),),
    columns=(
        *SCAN_COLUMNS,
        *_SITE,
        Column(
            "param", "VARCHAR", "The parameter, or the keyword that **kwargs takes.", nullable=True
        ),
        Column("passed_by", "VARCHAR", "position, keyword, or maybe (on some paths only)."),
        Column("position", "INTEGER", "Position from 0, if passed by position.", nullable=True),
        Column("keyword", "VARCHAR", "As written: the parameter or a former name.", nullable=True),
        Column("is_extra", "BOOLEAN", "Whether it goes into the signature's *args or **kwargs."),
        Column(
            "value",
            "VARCHAR",
            "Canonical Python, for a constant or an imported name. NULL if it is computed at run "
            "time or has over 80 characters. Without --keep-strings, also NULL if it holds a "
            "string that is neither in the parameter's default nor an accepted value.",
            nullable=True,
        ),
        Column(
            "class_name",
            "VARCHAR",
            "The class of the value, without its module, if it is a literal or the library's.",
            nullable=True,
        ),
    ),
)

USAGE_TABLES = (USAGE_SCANS, CALL_SITES, CALL_ARGUMENTS)

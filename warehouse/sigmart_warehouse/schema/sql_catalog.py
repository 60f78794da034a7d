"""The catalog of the SQL files in sql/, with the information in their headers.

A file contains either a SELECT or one CREATE OR REPLACE MACRO. The file's name is the object's
name, so it must be unique across all folders. A file's role comes from its top-level folder.
Subfolders only group by topic.

- What users may rely on is in the schema `main`: the folders `analyses` and `bi`, and the few
  files in _ALSO_PUBLIC. All else is in `internal`. A file names any object without its schema,
  which the catalog adds.
- A SELECT becomes a view, except in _STEP_FOLDERS, where it is a step. A step is not stored in the
  DuckDB file. It runs as a temporary table, or as a CTE of a generated macro.
- A step whose header has `rule: NAME` is a rule. `all_changes` and `all_audits` are the unions of
  the rules in `changes` and in `audits`, with a `rule` column.

The leading comments are the header: a summary, followed by `field: text` lines. The field
`column NAME` documents a column of a view. `release` names the view's column, `snapshot_id` or
`distribution`, by which `library=` tells apart distributions that share an import name.

A SELECT whose header has `stored: REASON` becomes a table instead of a view. It is computed again
whenever snapshots are loaded, so that queries do not pay for it. With `members: VIEW`, it reads
only the snapshots that the view lists, and is left alone unless they or the view's rows change.
With `refresh: per snapshot`, each snapshot's rows depend on it alone, and are computed only once.

DuckDB rejects a macro argument that has the same name as a column, so such an argument is written
with a prefix, as in `for_library`. The CLI and the Python API accept it as `library`.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from graphlib import TopologicalSorter
from pathlib import Path, PurePath

from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.derived_tables import ALL_TABLES
from sigmart_warehouse.schema.storage import internal_tables

_INSTALLED = Path(__file__).parents[1] / "sql"
SQL_ROOT = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[3] / "sql"

_PUBLIC_FOLDERS = ("analyses", "bi")
_ALSO_PUBLIC = (
    "call_impact",
    "counted_params",
    "current_snapshots",
    "is_under",
    "snapshot_audit",
    "uncertain_names",
    "warnings",
)
_STEP_FOLDERS = ("audits", "changes", "diff", "loading", "storage")

_FIELD = re.compile(r"([a-z_]+(?: \w+)?): (.*)")
_MACRO = re.compile(r"^CREATE OR REPLACE MACRO \w+\((.*?)\)\s+AS\b", re.MULTILINE | re.DOTALL)
# A comment, a string, or the name of a relation or macro, which is the group that matches.
_REFERENCE = re.compile(
    r"--.*|'(?:[^']|'')*'|(?<=\bFROM )(\w+)\b(?!\.)|(?<=\bJOIN )(\w+)|(?<![\w.])(\w+)(?=\()", re.I
)


@dataclass(frozen=True)
class SqlFile:
    """One view or macro, with the summary and fields from its header."""

    name: str
    folder: str  # the top-level folder in sql/; empty for a generated macro
    path: str  # relative to sql/, with forward slashes
    text: str
    summary: str
    fields: dict[str, str]
    arguments: dict[str, str | None] | None  # name to default; None for a SELECT
    schema: str | None = "main"  # None for a step
    is_shipped: bool = False

    @property
    def qualified_name(self) -> str:
        """The name by which a query finds the object."""
        return f"internal.{self.name}" if self.schema == "internal" else self.name

    @cached_property
    def code(self) -> str:
        """The text as it is run."""
        # In a file that is attached, a view looks only in its own schema, as do the macros in it.
        is_inner = self.schema == "internal" and self.name in _reached_by_inner_views()
        return qualify(self.text, with_main=is_inner) if self.is_shipped else self.text

    @cached_property
    def references(self) -> set[str]:
        """The names of all relations and functions that it uses."""
        found = _REFERENCE.finditer(re.sub(r"(?i)\b(FROM|JOIN)\s+", r"\1 ", self.text))
        return {match[match.lastindex] for match in found if match.lastindex} - {self.name}

    def ddl(self) -> str:
        """Return the statements that create the object and attach its comments."""
        kind, name = self.object_type, self.qualified_name
        is_macro = self.arguments is not None
        create = self.code if is_macro else f"CREATE OR REPLACE {kind} {name} AS\n{self.code}"
        if self.schema == "internal":
            return create
        columns = [
            f"COMMENT ON COLUMN {name}.{quote_name(column)} IS {quote_text(text)}"
            for column, text in self.column_comments.items()
            if not is_macro
        ]
        comment = f"COMMENT ON {kind} {name} IS {quote_text(self.comment)}"
        return "\n;".join([create, comment, *columns])

    @property
    def comment(self) -> str:
        """The summary, and what a row is."""
        return " ".join(filter(None, [self.summary, self.grain]))

    @property
    def column_comments(self) -> dict[str, str]:
        """What the header says of each column."""
        fields = self.fields.items()
        return {field.split()[1]: text for field, text in fields if field.startswith("column ")}

    @property
    def plain_arguments(self) -> dict[str, str]:
        """A mapping from each argument's name without `for_` to its name in the macro."""
        return {name.removeprefix("for_"): name for name in self.arguments or ()}

    @property
    def required_arguments(self) -> list[str]:
        """The arguments that have no default, named without `for_`."""
        defaults = self.arguments or {}
        return [plain for plain, name in self.plain_arguments.items() if defaults[name] is None]

    @cached_property
    def object_type(self) -> str:
        """The object's type as DuckDB's COMMENT ON statement spells it."""
        if self.arguments is None:
            return "TABLE" if "stored" in self.fields else "VIEW"
        return "MACRO TABLE" if re.search(r"\)\s+AS\s+TABLE\b", self.text) else "MACRO"

    @property
    def grain(self) -> str | None:
        """A sentence that says what one row represents, if the header has a `grain` field."""
        return f"One row per {self.fields['grain']}" if "grain" in self.fields else None


def parse_sql_file(path: PurePath, text: str) -> SqlFile:
    """Parse a file, given its path relative to sql/."""
    text = text.rstrip().removesuffix(";")
    fields = {"summary": ""}
    current = "summary"
    for line in text.splitlines():
        if not line.startswith("--"):
            break
        line = line[2:].strip()
        if match := _FIELD.fullmatch(line):
            current, line = match.groups()
        fields[current] = f"{fields.get(current, '')} {line}".strip()
    arguments = None
    if macro := _MACRO.search(text):
        pairs = (item.partition(":=") for item in macro[1].split(",") if item.strip())
        arguments = {name.strip(): default.strip() or None for name, _, default in pairs}
    folder = path.parts[0] if path.parent.name else ""
    summary = fields.pop("summary")
    return SqlFile(path.stem, folder, path.as_posix(), text, summary, fields, arguments)


@cache
def sql_files() -> dict[str, SqlFile]:
    """Return every shipped file by name, with the generated ones."""
    files = [
        _with_role(parse_sql_file(path.relative_to(SQL_ROOT), path.read_text(encoding="utf-8")))
        for path in SQL_ROOT.rglob("*.sql")
    ]
    files.sort(key=lambda file: (file.folder, file.name))
    by_name = {file.name: file for file in files}
    assert len(by_name) == len(files), "two SQL files have the same name"

    def generate(name: str, summary: str, text: str, schema: str | None) -> None:
        file = parse_sql_file(PurePath(f"{name}.sql"), f"-- {summary}\n{text}")
        by_name[name] = replace(file, schema=schema, is_shipped=True)

    generate("all_changes", "The rows of every change rule.", _union(files, "changes"), None)
    audits = _with_steps(file for file in files if file.path.startswith("audits/steps/"))
    generate(
        "all_audits",
        "The rows of every audit rule, for the snapshot `id`.",
        "CREATE OR REPLACE MACRO all_audits(id) AS TABLE\n"
        f"WITH {audits}\n{_union(files, 'audits')}",
        "internal",
    )
    generate(
        "pair_changes",
        "The diff's steps as one query, for a client that cannot run them in turn.",
        "CREATE OR REPLACE MACRO pair_changes(for_old, for_new) AS TABLE\n"
        "WITH requested_pairs AS (SELECT 1 AS pair, for_old AS old_id, for_new AS new_id),\n"
        f"{_with_steps(_diff_steps(by_name))}\nFROM listed_changes",
        "internal",
    )
    return by_name


def _with_role(file: SqlFile) -> SqlFile:
    is_public = file.folder in _PUBLIC_FOLDERS or file.name in _ALSO_PUBLIC
    is_step = file.folder in _STEP_FOLDERS and file.arguments is None
    schema = None if is_step else "main" if is_public else "internal"
    return replace(file, schema=schema, is_shipped=True)


def _union(files: Iterable[SqlFile], folder: str) -> str:
    return "\nUNION ALL BY NAME\n".join(
        f"SELECT {quote_text(file.fields['rule'])} AS rule, * FROM (\n{file.text}\n)"
        for file in files
        if file.folder == folder and "rule" in file.fields
    )


def _with_steps(steps: Iterable[SqlFile]) -> str:
    ordered = in_dependency_order({step.name: step for step in steps})
    return ",\n".join(f"{step.name} AS MATERIALIZED (\n{step.text}\n)" for step in ordered)


def _diff_steps(files: Mapping[str, SqlFile]) -> list[SqlFile]:
    return [files["all_changes"], *(file for file in files.values() if file.folder == "diff")]


@cache
def diff_steps() -> list[SqlFile]:
    """Return the steps that lead from `requested_pairs` to `listed_changes`, in order."""
    return in_dependency_order({step.name: step for step in _diff_steps(sql_files())})


def qualify(text: str, *, with_main: bool = False) -> str:
    """Add the schema to each name of an internal table, view or macro, or of any, in a query."""
    schemas, own = _schemas(), set(re.findall(r"(\w+) AS \(", text))

    def qualified(found: re.Match[str]) -> str:
        schema = schemas.get(name := found[0])
        is_needed = schema == "internal" or (schema and with_main and name not in own)
        return f"{schema}.{name}" if is_needed else name

    return _REFERENCE.sub(qualified, text)


@cache
def _schemas() -> dict[str, str | None]:
    return (
        {name: file.schema for name, file in sql_files().items()}
        | {table.name: "main" for table in ALL_TABLES}
        | dict.fromkeys(internal_tables(), "internal")
    )


@cache
def _reached_by_inner_views() -> set[str]:
    views = (one for one in installable() if (one.schema, one.object_type) == ("internal", "VIEW"))
    return {file.name for view in views for file in reached_from(view.name)}


def in_folder(folder: str) -> list[SqlFile]:
    """Return the files in a top-level folder of sql/ and its subfolders, sorted by name."""
    return [file for file in sql_files().values() if file.folder == folder]


@cache
def installable() -> list[SqlFile]:
    """Return the views and macros in dependency order, so that they can be created in turn."""
    return in_dependency_order({name: file for name, file in sql_files().items() if file.schema})


def in_dependency_order(files: Mapping[str, SqlFile]) -> list[SqlFile]:
    """Sort files so that each follows those that it uses. Raises CycleError if none can."""
    uses = {name: sorted(file.references & files.keys()) for name, file in files.items()}
    return [files[name] for name in TopologicalSorter(uses).static_order()]


def reached_from(name: str) -> list[SqlFile]:
    """List a file and all the files that it uses, directly or not."""
    files, names = sql_files(), [name]
    for current in names:
        names += sorted(files[current].references & files.keys() - set(names))
    return [files[name] for name in names]

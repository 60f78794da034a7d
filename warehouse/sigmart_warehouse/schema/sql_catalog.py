"""The catalog of the SQL files in sql/, with the information in their headers.

A file contains either a SELECT, which becomes a view, or one CREATE OR REPLACE MACRO. In both
cases the file's name is the object's name, so it must be unique across all folders. A file's role
comes from its top-level folder, such as `analyses` or `audits`. Subfolders only group by topic.

The leading comments are the header: a summary, followed by `field: text` lines. The field
`column NAME` documents a column of a view. `release` names the view's column, `snapshot_id` or
`distribution`, by which `library=` tells apart distributions that share an import name.

A SELECT whose header has `stored: REASON` becomes a table instead of a view. It is computed again
whenever snapshots are loaded, so that queries do not pay for it. With `members: VIEW`, it reads
only the snapshots that the view lists, and is left alone unless they or the view's rows change.
With `refresh: per snapshot`, each snapshot's rows depend on it alone, and are computed only once.

DuckDB rejects a macro argument that has the same name as a column, so such an argument is written
with a prefix, as in `for_library`. The CLI and the Python API accept it as `library`.

A table macro whose header has `rule: NAME` is a rule. All rules in a top-level folder take the same
arguments. The generated macro `all_FOLDER` returns the rows of all of them, with a `rule` column.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from itertools import groupby
from pathlib import Path, PurePath

from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.rule_union import build_union_query

_INSTALLED = Path(__file__).parents[1] / "sql"
SQL_ROOT = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[3] / "sql"

_FIELD = re.compile(r"([a-z_]+(?: \w+)?): (.*)")
_MACRO = re.compile(r"^CREATE OR REPLACE MACRO \w+\((.*?)\)\s+AS\b", re.MULTILINE | re.DOTALL)
_NOT_CODE = re.compile(r"--[^\n]*|'(?:[^']|'')*'")


@dataclass(frozen=True)
class SqlFile:
    """One view or macro, with the summary and fields from its header."""

    name: str
    folder: str  # the top-level folder in sql/; empty for a generated macro
    path: str  # relative to sql/, with forward slashes
    text: str
    summary: str
    fields: dict[str, str]
    arguments: dict[str, str | None] | None  # name to default; None for a view

    def ddl(self) -> str:
        """Return the statements that create the object and attach its comments."""
        comment = quote_text(" ".join(filter(None, [self.summary, self.grain])))
        if self.object_type == "TABLE":
            table = f"CREATE OR REPLACE TABLE {self.name} AS\n{self.text}\n"
            return f"{table};\nCOMMENT ON TABLE {self.name} IS {comment}"
        if self.arguments is not None:
            return f"{self.text}\n;\nCOMMENT ON {self.object_type} {self.name} IS {comment}"
        columns = [
            f"COMMENT ON COLUMN {self.name}.{quote_name(field.split()[1])} IS {quote_text(text)}"
            for field, text in self.fields.items()
            if field.startswith("column ")
        ]
        view = f"CREATE OR REPLACE VIEW {self.name} AS\n{self.text}\n"
        return ";\n".join([view, f"COMMENT ON VIEW {self.name} IS {comment}", *columns])

    @property
    def plain_arguments(self) -> dict[str, str]:
        """A mapping from each argument's name without `for_` to its name in the macro."""
        return {name.removeprefix("for_"): name for name in self.arguments or ()}

    @property
    def required_arguments(self) -> list[str]:
        """The arguments that have no default, named without `for_`."""
        defaults = self.arguments or {}
        return [plain for plain, name in self.plain_arguments.items() if defaults[name] is None]

    @property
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


def _build_all_rules_macro(folder: str, rules: list[SqlFile], files: list[SqlFile]) -> SqlFile:
    arguments = list(rules[0].arguments or ())
    macros = {rule.fields["rule"]: rule.name for rule in rules}
    body = build_union_query(macros, arguments, {file.name: file.text for file in files})
    header = f"-- The rows of every rule in sql/{folder}.\n"
    create = f"CREATE OR REPLACE MACRO all_{folder}({', '.join(arguments)}) AS TABLE\n"
    return parse_sql_file(PurePath(f"all_{folder}.sql"), header + create + body)


@cache
def sql_files() -> dict[str, SqlFile]:
    """Return every view and macro by name, including the generated `all_FOLDER` macros."""
    files = [
        parse_sql_file(path.relative_to(SQL_ROOT), path.read_text(encoding="utf-8"))
        for path in SQL_ROOT.rglob("*.sql")
    ]
    files.sort(key=lambda file: (file.folder, file.name))
    rules = [file for file in files if "rule" in file.fields]
    for folder, members in groupby(rules, key=lambda file: file.folder):
        files.append(_build_all_rules_macro(folder, list(members), files))
    by_name = {file.name: file for file in files}
    assert len(by_name) == len(files), "two SQL files have the same name"
    return by_name


def in_folder(folder: str) -> list[SqlFile]:
    """Return the files in a top-level folder of sql/ and its subfolders, sorted by name."""
    return [file for file in sql_files().values() if file.folder == folder]


@cache
def installable() -> list[SqlFile]:
    """Return the views and macros in dependency order, so that they can be created in turn."""
    return in_dependency_order(sql_files())


def in_dependency_order(files: Mapping[str, SqlFile]) -> list[SqlFile]:
    """Sort files so that each follows those that it uses. Raises CycleError if none can."""
    uses = {}
    for name, file in files.items():
        code = _NOT_CODE.sub("", file.text)
        found = re.findall(r"\b(?:FROM|JOIN)\s+(\w+)|(\w+)\(", code, re.IGNORECASE)
        uses[name] = sorted({source or call for source, call in found} & files.keys() - {name})
    return [files[name] for name in TopologicalSorter(uses).static_order()]

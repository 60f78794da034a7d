"""Finds the shipped SQL and reads each file's header.

A file holds either a SELECT, which becomes a view, or one CREATE OR REPLACE MACRO. Either way
the file's name is the object's name. Its leading comments are the summary, then `field: text`
lines, of which `column NAME: text` documents a column.

DuckDB refuses a macro argument that is named like a column, so such an argument is written
`for_library`. The CLI and the Python API take it as `library`.

A table macro whose header has `rule: NAME` is a rule. The rules of a folder take the same
arguments, and the generated macro `all_FOLDER` gives the rows of them all, with a `rule` column.
"""

import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from itertools import groupby
from pathlib import Path

from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.rule_union import gathered

_INSTALLED = Path(__file__).parents[1] / "sql"
SQL_ROOT = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[3] / "sql"

_FIELD = re.compile(r"([a-z_]+(?: \w+)?): (.*)")
_MACRO = re.compile(r"^CREATE OR REPLACE MACRO \w+\((.*?)\)\s+AS\b", re.MULTILINE | re.DOTALL)
_NOT_CODE = re.compile(r"--[^\n]*|'(?:[^']|'')*'")


@dataclass(frozen=True)
class SqlFile:
    name: str
    folder: str
    text: str
    summary: str
    fields: dict[str, str]
    arguments: dict[str, str | None] | None  # each with its default; None for a view

    def ddl(self) -> str:
        comment = quote_text(" ".join(filter(None, [self.summary, self.grain])))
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
        """The macro's argument names, by the names that users give."""
        return {name.removeprefix("for_"): name for name in self.arguments or ()}

    @property
    def required_arguments(self) -> list[str]:
        defaults = self.arguments or {}
        return [plain for plain, name in self.plain_arguments.items() if defaults[name] is None]

    @property
    def object_type(self) -> str:
        if self.arguments is None:
            return "VIEW"
        return "MACRO TABLE" if re.search(r"\)\s+AS\s+TABLE\b", self.text) else "MACRO"

    @property
    def grain(self) -> str | None:
        return f"One row per {self.fields['grain']}" if "grain" in self.fields else None


def _parse(name: str, folder: str, text: str) -> SqlFile:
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
        pairs = (each.partition(":=") for each in macro[1].split(",") if each.strip())
        arguments = {name.strip(): default.strip() or None for name, _, default in pairs}
    return SqlFile(name, folder, text, fields.pop("summary"), fields, arguments)


def _gathering(folder: str, rules: list[SqlFile], files: list[SqlFile]) -> SqlFile:
    arguments = list(rules[0].arguments or ())
    macros = {rule.fields["rule"]: rule.name for rule in rules}
    body = gathered(macros, arguments, {file.name: file.text for file in files})
    header = f"-- The rows of every rule in sql/{folder}.\n"
    create = f"CREATE OR REPLACE MACRO all_{folder}({', '.join(arguments)}) AS TABLE\n"
    return _parse(f"all_{folder}", "", header + create + body)


@cache
def sql_files() -> dict[str, SqlFile]:
    files = [
        _parse(path.stem, path.parent.name, path.read_text(encoding="utf-8"))
        for path in sorted(SQL_ROOT.glob("*/*.sql"))
    ]
    rules = [file for file in files if "rule" in file.fields]
    for folder, members in groupby(rules, key=lambda file: file.folder):
        files.append(_gathering(folder, list(members), files))
    by_name = {file.name: file for file in files}
    assert len(by_name) == len(files), "two SQL files have the same name"
    return by_name


def in_folder(folder: str) -> list[SqlFile]:
    return [file for file in sql_files().values() if file.folder == folder]


def installable() -> list[SqlFile]:
    """The views and macros, each after those that it uses."""
    files = sql_files()
    uses = {}
    for name, file in files.items():
        code = _NOT_CODE.sub("", file.text)
        found = re.findall(r"\b(?:FROM|JOIN)\s+(\w+)|(\w+)\(", code)
        uses[name] = sorted({source or call for source, call in found} & files.keys() - {name})
    return [files[name] for name in TopologicalSorter(uses).static_order()]

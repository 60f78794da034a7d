"""Adds what is new to tests/public_surface.txt. It removes nothing.

A line is deleted by hand, together with a changelog entry that gives the upgrade step.

Each line states one fact, so that an addition changes no other line. The `requires` lines are
there because a new required argument breaks callers just as a removal does.

Usage: .venv/bin/python -m scripts.public_surface
"""

import inspect
import re
import tempfile
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

import typer

import sigmart
from sigmart.api import audit, diff, export, maintenance, run
from sigmart.cli import app
from sigmart_dashboards.pages import all_pages
from sigmart_impact import assessment
from sigmart_pipelines import exact_history
from sigmart_pipelines.config.settings import ConfigFile
from sigmart_pipelines.load.summary import RunSummary
from sigmart_warehouse.analysis import show
from sigmart_warehouse.analysis.audit import audit_rules
from sigmart_warehouse.analysis.diff import change_kinds
from sigmart_warehouse.analysis.policy import Acceptance
from sigmart_warehouse.core.toml_file import keys_by_table
from sigmart_warehouse.repair.maintenance import PrunableFolder
from sigmart_warehouse.repair.verify import HomeProblem
from sigmart_warehouse.schema.derived_tables import ALL_TABLES
from sigmart_warehouse.schema.sql_catalog import installable, sql_files

ROOT = Path(__file__).parents[1]
PINNED = ROOT / "tests" / "public_surface.txt"


def public_sql() -> list:
    """The views and macros in the schema `internal` may change."""
    return [file for file in installable() if file.schema == "main" and file.name != "is_under"]


def _requires(subject: str, names: list[str]) -> str:
    return f"{subject} requires {', '.join(names) or 'nothing'}"


def _commands() -> Iterator[str]:
    group = typer.main.get_command(app)
    for name, command in {"sigmart": group, **group.commands}.items():
        required = []
        for position, param in enumerate(command.params):
            flags = [flag for flag in param.opts if flag.startswith("-")]
            flags = flags or [f"argument {position}"]
            required += flags[:1] * param.required
            for flag in flags:
                yield from (f"command {name} {flag} {fact}" for fact in _option_facts(param))
        yield _requires(f"command {name}", required)
    yield from (f"command export --format may be {choice}" for choice in export.FORMATS)


def _option_facts(param) -> Iterator[str]:
    yield f"takes {0 if getattr(param, 'is_flag', False) else abs(param.nargs)}"
    if param.multiple or param.nargs < 0:
        yield "repeats"
    if param.default not in (None, False) and not param.required:
        yield f"defaults to {param.default}"
    if isinstance(param.default, Enum):
        yield from (f"may be {member.value}" for member in type(param.default))


def _functions() -> Iterator[str]:
    yield from (f"python {name}" for name in dir(sigmart))
    yield from (
        f"python RunResult.{attribute}"
        for attribute in vars(sigmart.RunResult)
        if attribute[0] != "_"
    )
    yield from (
        f"python SigmartError.{attribute}" for attribute in vars(sigmart.SigmartError("", "", ""))
    )
    for name in sigmart.__all__:
        if inspect.isfunction(function := getattr(sigmart, name)):
            yield from _parameters(f"python {name}", inspect.signature(function))


def _parameters(subject: str, signature: inspect.Signature) -> Iterator[str]:
    required = []
    for position, param in enumerate(signature.parameters.values()):
        text = str(param.replace(annotation=param.empty))
        if param.kind not in (param.KEYWORD_ONLY, param.VAR_KEYWORD):
            yield f"{subject} argument {position} {text}"
        if param.kind not in (param.POSITIONAL_ONLY, param.VAR_POSITIONAL):
            yield f"{subject} keyword {text}"
        if text == param.name:
            required.append(text)
    yield _requires(subject, required)


def _results() -> Iterator[str]:
    """`status` gives the rows of its analysis, and `usage` one of a table."""
    snapshots = maintenance.SNAPSHOT_COLUMNS
    results = {
        "audit": audit.COLUMNS,
        "diff": diff.COLUMNS,
        "impact": assessment.COLUMNS,
        "prune": PrunableFolder._fields,
        "rebuild": snapshots,
        "remove": snapshots,
        "run": run.outcome_rows(RunSummary()).columns,
        "show": show.COLUMNS,
        "show --exact": exact_history.COLUMNS,
        "verify": HomeProblem._fields,
    }
    yield from (f"row {name}.{column}" for name, columns in results.items() for column in columns)
    # Accepted files and --fail-on name these.
    yield from (f"rule {rule}" for rule in audit_rules())
    yield from (f"change {kind}" for kind in change_kinds())


def _sql(home: Path) -> Iterator[str]:
    def described(source: str) -> list[tuple[str, str]]:
        return sigmart.sql(f"DESCRIBE FROM {source}", home=home)[:, :2].rows()

    for name in {"api", *(table.name for table in ALL_TABLES)}:
        yield from (f"table {name}.{column} {type}" for column, type in described(name))
    yield _requires("sql is_under", sql_files()["is_under"].required_arguments)  # in the cookbook
    for file in public_sql():
        source = file.name
        if file.arguments is not None:
            source += f"({', '.join(repr('') for _ in file.required_arguments)})"
            yield _requires(f"sql {file.name}", file.required_arguments)
            # DuckDB takes any of them by position.
            for position, (name, default) in enumerate(file.arguments.items()):
                text = f"{name} := {default}" if default else name
                yield f"sql {file.name} argument {position} {text}"
        yield from (f"sql {file.name}.{column}" for column, _ in described(source))


def _settings() -> Iterator[str]:
    sections = keys_by_table(ConfigFile)
    sections[""] = tuple(key for key in sections[""] if key == "inputs" or key not in sections)
    for section, keys in sections.items():
        yield from (f"setting {'.'.join(filter(None, [section, key]))}" for key in keys)
    yield from (f"accept {key}" for key in Acceptance.__struct_fields__)
    for folder in ("sigmart", "impact", "pipelines", "warehouse", "dashboards"):
        for path in (ROOT / folder).rglob("*.py"):
            names = re.findall(r'"(SIGMART_\w+)"', path.read_text(encoding="utf-8"))
            yield from (f"environment {variable}" for variable in names)


def _routes_and_assets() -> Iterator[str]:
    from sigmart.definitions import defs

    for path, page in all_pages().items():
        keys = filter(None, [page.required_key, *(control.key for control in page.controls)])
        yield from (f"route /{path}", *(f"route /{path}?{key}=" for key in keys))
    yield from (f"asset {key.to_user_string()}" for key in defs.resolve_all_asset_keys())
    yield from (
        f"dagster {definition.name}" for definition in [*defs.jobs, *defs.schedules, *defs.sensors]
    )


def surface(home: Path) -> set[str]:
    """One line for each thing that a program can rely on. `home` is any that has a warehouse."""
    parts = [_commands(), _functions(), _results(), _sql(home), _settings(), _routes_and_assets()]
    return set().union(*parts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sigmart.run(sample=True, home=folder)
        pinned = PINNED.read_text().splitlines() if PINNED.exists() else []
        PINNED.write_text(
            "".join(f"{line}\n" for line in sorted({*pinned, *surface(Path(folder))}))
        )

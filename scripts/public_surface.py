"""Adds what is new to tests/public_surface.txt. It removes nothing: a released line must stay.

Usage: .venv/bin/python -m scripts.public_surface
"""

import inspect
import tempfile
from collections.abc import Iterator
from pathlib import Path

import sigmart
from scripts.reference import commands
from sigmart.api import auditing, diffing, impact
from sigmart_dashboards.pages import all_pages
from sigmart_warehouse.sql_files import in_folder, sql_files
from sigmart_warehouse.tables import TABLES

PINNED = Path(__file__).parents[1] / "tests" / "public_surface.txt"


def public_sql() -> list:
    """The other views and macros are steps of these, and may change."""
    named = [sql_files()[name] for name in ("snapshot_audit", "call_impact")]
    return [*in_folder("analyses"), *in_folder("bi"), *named]


def _commands() -> Iterator[str]:
    for name, command in commands().items():
        yield f"command {name}"
        for position, param in enumerate(command.params):
            flags = [each for each in param.opts if each.startswith("-")]
            for each in flags or [f"argument {position}"]:
                yield f"command {name} {each}{'' if param.required else ' (optional)'}"


def _functions() -> Iterator[str]:
    for name in sigmart.__all__:
        member = getattr(sigmart, name)
        yield f"python {name}"
        if inspect.isclass(member):
            yield from (f"python {name}.{each}" for each in vars(member) if each[0] != "_")
            continue
        for position, param in enumerate(inspect.signature(member).parameters.values()):
            place = "keyword" if param.kind is param.KEYWORD_ONLY else f"argument {position}"
            yield f"python {name} {place} {param.replace(annotation=param.empty)}"


def _columns(home: Path) -> Iterator[str]:
    for table in TABLES:
        yield from (f"table {table.name}.{each.name} {each.type}" for each in table.columns)
    for command, module in (("audit", auditing), ("diff", diffing), ("impact", impact)):
        yield from (f"row {command}.{column}" for column in module.COLUMNS)
    for file in public_sql():
        yield from (f"sql {file.name}({argument})" for argument in file.arguments or ())
        blanks = ", ".join("''" for _ in file.required_arguments)
        source = file.name if file.arguments is None else f"{file.name}({blanks})"
        columns = sigmart.sql(f"DESCRIBE FROM {source}", home=home)["column_name"]
        yield from (f"sql {file.name}.{column}" for column in columns)


def _routes_and_assets() -> Iterator[str]:
    from sigmart.definitions import defs

    yield from (f"route /{path}" for path in all_pages())
    yield from (f"asset {key.to_user_string()}" for key in defs.resolve_all_asset_keys())
    yield from (f"dagster {each.name}" for each in [*defs.jobs, *defs.schedules, *defs.sensors])


def surface(home: Path) -> set[str]:
    """One line for each thing that a program can rely on. `home` is any that has a warehouse."""
    return {*_commands(), *_functions(), *_columns(home), *_routes_and_assets()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sigmart.run(sample=True, home=folder)
        pinned = PINNED.read_text().splitlines() if PINNED.exists() else []
        PINNED.write_text("".join(f"{e}\n" for e in sorted({*pinned, *surface(Path(folder))})))

"""sigmart: a DuckDB warehouse of Python library APIs. What `__all__` lists is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sigmart.api.auditing import audit
    from sigmart.api.diffing import diff
    from sigmart.api.exporting import export
    from sigmart.api.housekeeping import prune, rebuild, remove, verify
    from sigmart.api.impact import impact
    from sigmart.api.loading import RunResult, run
    from sigmart.api.querying import sql, status
    from sigmart.api.reporting import report, superset
    from sigmart.api.showing import show
    from sigmart.api.usage import usage
    from sigmart_warehouse.core.errors import SigmartError

    __version__: str

__all__ = [
    "RunResult",
    "SigmartError",
    "audit",
    "diff",
    "export",
    "impact",
    "prune",
    "rebuild",
    "remove",
    "report",
    "run",
    "show",
    "sql",
    "status",
    "superset",
    "usage",
    "verify",
]

# Imported on first use, so that the CLI and worker processes start quickly.
_HOLDERS = {
    "sigmart.api.auditing": ["audit"],
    "sigmart.api.diffing": ["diff"],
    "sigmart.api.exporting": ["export"],
    "sigmart.api.housekeeping": ["prune", "rebuild", "remove", "verify"],
    "sigmart.api.impact": ["impact"],
    "sigmart.api.loading": ["RunResult", "run"],
    "sigmart.api.querying": ["sql", "status"],
    "sigmart.api.reporting": ["report", "superset"],
    "sigmart.api.showing": ["show"],
    "sigmart.api.usage": ["usage"],
    "sigmart_warehouse.core.errors": ["SigmartError"],
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("sigmart")
    for module, names in _HOLDERS.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'sigmart' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""sigmart: a DuckDB warehouse of Python library APIs. What `__all__` lists is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sigmart.api.audit import audit
    from sigmart.api.dagster_definitions import dagster_definitions
    from sigmart.api.diff import diff
    from sigmart.api.export import export
    from sigmart.api.impact import impact
    from sigmart.api.prune import prune
    from sigmart.api.rebuild import rebuild
    from sigmart.api.remove import remove
    from sigmart.api.report import report
    from sigmart.api.run import RunResult, run
    from sigmart.api.show import show
    from sigmart.api.sql import sql
    from sigmart.api.status import status
    from sigmart.api.superset import superset
    from sigmart.api.usage import usage
    from sigmart.api.verify import verify
    from sigmart_warehouse.core.errors import SigmartError

    __version__: str

__all__ = [
    "RunResult",
    "SigmartError",
    "audit",
    "dagster_definitions",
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

_CLASS_MODULES = {"RunResult": "sigmart.api.run", "SigmartError": "sigmart_warehouse.core.errors"}


def __getattr__(name: str) -> object:
    # Each name is imported on first use, so that the CLI and worker processes start quickly.
    if name == "__version__":
        return import_module("importlib.metadata").version("sigmart")
    if name in __all__:
        return getattr(import_module(_CLASS_MODULES.get(name, f"sigmart.api.{name}")), name)
    raise AttributeError(f"module 'sigmart' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

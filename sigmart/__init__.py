"""sigmart: a DuckDB warehouse of Python library APIs. What `__all__` lists is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sigmart.api.audit import audit
    from sigmart.api.dagster_definitions import dagster_definitions
    from sigmart.api.dashboards import report, superset
    from sigmart.api.diff import diff
    from sigmart.api.export import export
    from sigmart.api.impact import impact
    from sigmart.api.maintenance import prune, rebuild, remove, verify
    from sigmart.api.run import RunResult, run
    from sigmart.api.show import show
    from sigmart.api.sql import sql, status
    from sigmart.api.usage import usage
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

# The names whose module is not named after them.
_MODULES = {
    **dict.fromkeys(["prune", "rebuild", "remove", "verify"], "sigmart.api.maintenance"),
    **dict.fromkeys(["report", "superset"], "sigmart.api.dashboards"),
    "RunResult": "sigmart.api.run",
    "SigmartError": "sigmart_warehouse.core.errors",
    "status": "sigmart.api.sql",
}


def __getattr__(name: str) -> object:
    # Each name is imported on first use, so that the CLI and worker processes start quickly.
    if name == "__version__":
        return import_module("importlib.metadata").version("sigmart")
    if name in __all__:
        return getattr(import_module(_MODULES.get(name, f"sigmart.api.{name}")), name)
    raise AttributeError(f"module 'sigmart' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

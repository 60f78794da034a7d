"""sigmart: a DuckDB warehouse of Python library APIs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sigmart.api.loading import RunResult, run
    from sigmart.api.querying import sql, status
    from sigmart_warehouse.errors import SigmartError

__all__ = ["RunResult", "SigmartError", "run", "sql", "status"]

# Imported on first use, so that the CLI and worker processes start quickly.
_MODULES = {
    "RunResult": "sigmart.api.loading",
    "SigmartError": "sigmart_warehouse.errors",
    "run": "sigmart.api.loading",
    "sql": "sigmart.api.querying",
    "status": "sigmart.api.querying",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'sigmart' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__

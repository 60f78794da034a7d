"""Files for people and tools that do not run sigmart."""

from pathlib import Path

from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.files import write_atomically
from sigmart_warehouse.home import Home, StrPath


def report(output: StrPath, *, library: str | None = None, home: StrPath | None = None) -> Path:
    """Write the main charts and findings as one self-contained HTML file."""
    from sigmart_dashboards.report import render_report

    located = Home.locate(home)
    return _write(located, output, render_report(located, library).encode())


def superset(
    output: StrPath, *, database_path: str | None = None, home: StrPath | None = None
) -> Path:
    """Write a zip file that Apache Superset imports as a dashboard on the warehouse.

    `database_path` is where Superset sees warehouse.duckdb, if elsewhere, as in a container.
    """
    from sigmart_dashboards.superset.bundle import build_bundle

    located = Home.locate(home)
    return _write(located, output, build_bundle(located, database_path))


def _write(home: Home, output: StrPath, content: bytes) -> Path:
    path = Path(output).expanduser()
    target = path.resolve()
    if target in (home.database, home.stamp) or target.is_relative_to(home.lake):
        raise SigmartError(path, "is part of the warehouse", "Choose another file with -o.")
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_bytes(content)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, content)
    except OSError as error:
        raise SigmartError(
            path, f"cannot be written ({error.strerror})", "Choose another file with -o."
        ) from error
    return path

"""Saves a file that the user asked for."""

from pathlib import Path

from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath


def save(home: Home, output: StrPath, content: bytes) -> Path:
    """Write a file atomically, refusing to overwrite a file of the warehouse."""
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

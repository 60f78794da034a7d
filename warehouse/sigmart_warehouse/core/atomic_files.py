"""Writes that leave either the old file or the new one, whenever the process dies."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path

TEMPORARY_PREFIX = ".tmp-"


def temporary_path_beside(target: Path) -> Path:
    """Make an unused name in the target's folder, since a rename is atomic only within a disk."""
    return target.with_name(f"{TEMPORARY_PREFIX}{os.urandom(6).hex()}-{target.name}")


def sync(path: Path) -> None:
    """Flush a file, or a folder's list of names, to disk."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_atomically(
    target: Path, data: bytes, *, overwrite: bool = True, like: os.stat_result | None = None
) -> None:
    """Write a whole file or nothing.

    Without `overwrite`, raise FileExistsError if the target is already there. The file takes its
    permissions from `like`, and its owner too if that is allowed.
    """
    temporary = temporary_path_beside(target)
    try:
        temporary.write_bytes(data)
        sync(temporary)
        if like:
            with suppress(AttributeError, OSError):  # Windows has no chown
                os.chown(temporary, like.st_uid, like.st_gid)
            temporary.chmod(stat.S_IMODE(like.st_mode))
        if overwrite:
            os.replace(temporary, target)
        else:
            _claim(temporary, target)
        sync(target.parent)
    finally:
        temporary.unlink(missing_ok=True)


def _claim(temporary: Path, target: Path) -> None:
    try:
        os.link(temporary, target)
    except OSError as error:
        # Some disks have no hard links. There the home's lock alone keeps writers apart.
        if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS):
            raise
        if target.exists():
            raise FileExistsError(target) from error
        os.replace(temporary, target)

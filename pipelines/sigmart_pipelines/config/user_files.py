"""Reads the users' own SQL files and concepts, which sigmart.toml names."""

import re
from pathlib import Path

from sigmart_pipelines.config.settings import Settings
from sigmart_warehouse.core.text import decode_text
from sigmart_warehouse.lake.manifest import Manifest
from sigmart_warehouse.schema.user_sql import is_sql_path


def wanted_user_files(settings: Settings, manifest: Manifest) -> dict[str, str | None]:
    """Map each file's path to its text, or to None if it cannot be read.

    A key that the settings lack leaves its files as they are, so that they survive a command that
    is run from another folder.
    """
    files = {
        path: text
        for path, text in manifest.user_files.items()
        if not (settings.sql if is_sql_path(path) else settings.concepts)
    }
    paths = [settings.concepts] if settings.concepts else []
    if settings.sql and not settings.sql.is_dir():
        paths.append(settings.sql / "*.sql")
    elif settings.sql:
        paths += [
            path
            for path in sorted(settings.sql.rglob("*"))
            # Editors keep backups in hidden files and folders.
            if is_sql_path(path.name)
            and not any(part.startswith(".") for part in path.relative_to(settings.sql).parts)
        ]
    return files | {str(path): _read(path) for path in paths}


def _read(path: Path) -> str | None:
    try:
        text = decode_text(path.read_bytes())
    except (OSError, UnicodeDecodeError):
        return None
    return None if "\0" in text else re.sub(r"\r\n?", "\n", text)

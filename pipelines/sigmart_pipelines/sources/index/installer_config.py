"""Reads pip's and uv's configuration files from where those tools look for them."""

import configparser
import os
import sys
import tomllib
from glob import glob
from pathlib import Path
from typing import Any

from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.text import decode_text

_PIP_ALIASES = {"default-timeout": "timeout", "pypi-url": "index-url"}
_REMEDY = "Correct the file. sigmart reads it to find out which package index to use."


def is_true(value: object) -> bool:
    """Interpret a pip or uv setting as a boolean."""
    return str(value).lower() in ("1", "true", "yes", "on", "y", "t")


def pip_options() -> dict[str, str]:
    """Read pip's options. Environment variables override files, and later files earlier ones."""
    sections: dict[str, dict[str, str]] = {"global": {}, "install": {}, "download": {}}
    for path in filter(os.path.isfile, _pip_files()):
        parser = configparser.RawConfigParser()
        try:
            parser.read_string(decode_text(path.read_bytes()))
        except OSError:  # pip also ignores a file that it cannot open
            continue
        except (configparser.Error, UnicodeDecodeError):
            # The parser's message quotes the line, which may hold a password.
            raise InputError(path, "not a valid pip configuration file", _REMEDY) from None
        for name in sections.keys() & parser.sections():
            sections[name] |= {_pip_name(key): value for key, value in parser.items(name)}
    variables = {_pip_name(k[4:]): v for k, v in os.environ.items() if k.startswith("PIP_")}
    layers = [*sections.values(), variables]
    return {key: value for layer in layers for key, value in layer.items() if value}


def _pip_name(key: str) -> str:
    name = key.lower().replace("_", "-").removeprefix("--")
    return _PIP_ALIASES.get(name, name)


def _pip_files() -> list[Path]:
    named = os.environ.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return []
    name = "pip.ini" if os.name == "nt" else "pip.conf"
    system = [*(folder / "pip" for folder in _system_folders()), Path("/etc")]
    user = [Path.home() / ("pip" if os.name == "nt" else ".pip"), _user_folder() / "pip"]
    if sys.platform == "darwin":
        system.append(Path("/Library/Application Support/pip"))
        user.append(Path.home() / "Library/Application Support/pip")
    if named and os.path.exists(named):
        user = []
    site = Path(os.environ.get("VIRTUAL_ENV") or sys.prefix)
    return [
        *(folder / name for folder in [*system, *user, site]),
        *map(Path, filter(None, [named])),
    ]


def uv_tables() -> list[tuple[Path, dict[str, Any]]]:
    """Read uv's settings, highest priority first, each with the base folder for its paths."""
    tables = [(path.absolute().parent, _uv_table(path)) for path in _uv_files()]
    return [
        (base, options)
        for base, table in tables
        for options in (table.get("pip"), table)
        if options
    ]


def _uv_files() -> list[Path]:
    if named := os.environ.get("UV_CONFIG_FILE"):
        return [Path(named)]
    if is_true(os.environ.get("UV_NO_CONFIG")):
        return []
    system = [folder / "uv" / "uv.toml" for folder in [*_system_folders(), Path("/etc")]]
    user = _user_folder() / "uv" / "uv.toml"
    return [*_uv_project_file(), user, *list(filter(os.path.isfile, system))[:1]]


def _uv_project_file() -> list[Path]:
    projects = uv_projects()
    # Members of a workspace use the settings of its root.
    start = projects[1][0] if projects[1:] else Path.cwd()
    for folder in [start, *start.parents]:
        if os.path.isfile(folder / "uv.toml"):
            return [folder / "uv.toml"]
        if _uv_table(folder / "pyproject.toml"):
            return [folder / "pyproject.toml"]
    return []


def uv_projects() -> list[tuple[Path, dict[str, Any]]]:
    """Read the nearest [tool.uv] table, followed by that of its workspace.

    uv applies their `sources` even if a uv.toml overrides their other settings.
    """
    if is_true(os.environ.get("UV_NO_CONFIG")):
        return []
    folders = [Path.cwd(), *Path.cwd().parents]
    found = [
        (folder, table) for folder in folders if (table := _uv_table(folder / "pyproject.toml"))
    ]
    roots = [(root, table) for root, table in found[1:] if _is_member(found[0][0], root, table)]
    return found[:1] + roots[:1]


def _is_member(folder: Path, root: Path, table: dict[str, Any]) -> bool:
    def is_listed(key: str) -> bool:
        patterns = table.get("workspace", {}).get(key, [])
        paths = (
            path for pattern in patterns for path in glob(pattern, root_dir=root, recursive=True)
        )
        return any(folder == root / path for path in paths)

    return is_listed("members") and not is_listed("exclude")


def _uv_table(path: Path) -> dict[str, Any]:
    is_project = path.name == "pyproject.toml"
    try:
        document = tomllib.loads(decode_text(path.read_bytes()))
    except OSError:
        return {}
    except ValueError as error:
        if is_project:  # uv also ignores a broken pyproject.toml
            return {}
        raise InputError(path, f"not valid TOML ({error})", _REMEDY) from None
    return dict(document.get("tool", {}).get("uv", {})) if is_project else document


def _user_folder() -> Path:
    variable = "APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".config")


def _system_folders() -> list[Path]:
    variable = "PROGRAMDATA" if os.name == "nt" else "XDG_CONFIG_DIRS"
    return [Path(folder) for folder in (os.environ.get(variable) or "/etc/xdg").split(os.pathsep)]

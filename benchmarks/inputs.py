"""Makes the benchmarks' inputs from real packages, once, and keeps them in build/bench."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from zipfile import ZipFile

from packaging.version import Version

import sigmart
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.pins import Pin

ROOT = Path(__file__).parents[1]
FOLDER = Path(os.environ.get("SIGMART_BENCH", ROOT / "build" / "bench")).absolute()

# Never imported, so the platform is free. Its torch wheel is a tenth the size of the Linux one.
_PLATFORM = ("--python-version", "3.11", "--python-platform", "aarch64-apple-darwin")
_CHECKED = {
    "torch": "torch==2.6.0",
    "sympy": "sympy==1.13.1",
    "sqlalchemy": "SQLAlchemy==2.0.36",
    "numpy": "numpy==2.2.1",
    "pandas": "pandas==2.2.3",
    "sklearn.ensemble": "scikit-learn==1.5.2",
    "networkx": "networkx==3.4.2",
    "matplotlib.pyplot": "matplotlib==3.9.2",
    "scipy.stats": "scipy==1.14.1",
    "jinja2": "Jinja2==3.1.5",
}
_FOLLOWED = {  # each with its newest release that is used
    "attrs": "24.3.0",
    "click": "8.1.8",
    "django": "5.1.4",
    "fastapi": "0.115.6",
    "flask": "3.1.0",
    "httpx": "0.28.1",
    "jinja2": "3.1.5",
    "networkx": "3.4.2",
    "packaging": "24.2",
    "pandas": "2.2.3",
    "pydantic": "2.10.4",
    "pytest": "8.3.4",
    "requests": "2.32.3",
    "rich": "13.9.4",
    "sqlalchemy": "2.0.36",
    "urllib3": "2.3.0",
}


def kept(name: str, make: Callable[[Path], object]) -> Path:
    """The input called `name`. It is made aside, so an interrupted run leaves no half of it."""
    path, draft = FOLDER / name, FOLDER / f"{name}.draft"
    if not path.exists():
        print(f"Making {path}", file=sys.stderr)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        make(draft)
        draft.rename(path)
    return path


def environment() -> Path:
    def make(folder: Path) -> None:
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--no-deps"]
        target = ("--target", str(site_packages(folder)))
        subprocess.run([*install, *_PLATFORM, *target, *_CHECKED.values()], check=True)

    return kept("environment", make)


def site_packages(environment: Path) -> Path:
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))


def json_cache() -> Path:
    return kept("json-cache", lambda to: _mypy(to, "--no-fixed-format-cache", "--no-sqlite-cache"))


def binary_cache() -> Path:
    return kept("binary-cache", _mypy)


def _mypy(cache: Path, *options: str) -> None:
    python = environment() / "bin" / "python"
    arguments = [f"--cache-dir={cache}", f"--python-executable={python}", "--config-file="]
    arguments += ["--follow-untyped-imports", "-c", f"import {', '.join(_CHECKED)}"]
    subprocess.run([sys.executable, "-m", "mypy", *options, *arguments], check=True, cwd=FOLDER)


def wheel(name: str, version: str) -> Path:
    def make(folder: Path) -> None:
        index = Index()
        shutil.copy(index.obtain(index.locate(Pin(name, version)), Limits()), folder)

    return next(kept(f"{name}-{version}", make).iterdir())


def unpacked(name: str, version: str) -> Path:
    return kept(
        f"{name}-{version}-unpacked",
        partial(shutil.unpack_archive, wheel(name, version), format="zip"),
    )


def many_wheels(count: int, without: Collection[str] = ()) -> Path:
    """Wheels of the `_FOLLOWED` projects, which take turns to give their next older release."""

    def releases(index: Index, name: str, newest: str) -> list[Pin]:
        listed = [Version(one.version) for one in index.releases(name) if not one.is_yanked]
        versions = [version for version in listed if version <= Version(newest)]
        return [Pin(name, str(version)) for version in reversed(versions)]

    def make(folder: Path) -> None:
        index = Index()
        projects = (project for project in _FOLLOWED.items() if project[0] not in without)
        turns = zip_longest(*(releases(index, *project) for project in projects))
        downloads = map(index.locate, filter(None, chain.from_iterable(turns)))
        wheels = (download for download in downloads if download.link.filename.endswith(".whl"))
        for download in islice(wheels, count):
            shutil.copy(index.obtain(download, Limits()), folder)

    return kept("-".join(["wheels", str(count), *without]), make)


def tiny_wheels(projects: int) -> Path:
    """Ten releases of each project. Each has 13 functions, and changes one default."""

    def make(folder: Path) -> None:
        for number, minor in itertools.product(range(projects), range(10)):
            name, version = f"tiny{number}", f"1.{minor}"
            code = "".join(f"def f{n}(a, size={int(n < minor)}): ...\n" for n in range(13))
            with ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
                archive.writestr(f"{name}/__init__.py", code)
                metadata = f"Name: {name}\nVersion: {version}\n"
                archive.writestr(f"{name}-{version}.dist-info/METADATA", metadata)

    return kept(f"tiny-{projects}", make)


def lines_of_code(name: str, version: str, lines: int) -> Path:
    """The first Python files of a wheel, in the order of their paths, up to so many lines."""

    def make(folder: Path) -> None:
        count = 0
        with zipfile.ZipFile(wheel(name, version)) as archive:
            for member in sorted(archive.namelist()):
                if member.endswith(".py") and count < lines:
                    count += Path(archive.extract(member, folder)).read_bytes().count(b"\n")

    return kept(f"{name}-{version}-{lines}-lines", make)


def git_repository(library: str, *versions: str) -> Path:
    """A repository with a commit and a tag for each of these releases."""

    def make(folder: Path) -> None:
        git = ["git", "-C", str(folder), "-c", "user.name=bench", "-c", "user.email=bench@invalid"]
        subprocess.run([*git, "init", "--quiet"], check=True)
        for version in versions:
            shutil.rmtree(folder / library, ignore_errors=True)
            shutil.copytree(unpacked(library, version) / library, folder / library)
            for arguments in (["add", "."], ["commit", "-qm", version], ["tag", version]):
                subprocess.run([*git, *arguments], check=True)

    return kept("-".join([library, *versions, "git"]), make)


def large_catalog(entries: int) -> Path:
    """The public signatures of scikit-learn, repeated under new module names in one library."""

    def make(folder: Path) -> None:
        query = """SELECT public_name, param, value FROM api
            WHERE overload = 0 AND param IS NOT NULL ORDER BY public_name, position"""
        callables: dict[str, dict[str, str | None]] = defaultdict(dict)
        with tempfile.TemporaryDirectory() as home:
            sigmart.run(wheel("scikit-learn", "1.5.2"), home=home)
            for name, param, value in sigmart.sql(query, home=home).rows():
                callables[name][param] = value
        records = (
            {"full_name": name.replace("sklearn", f"learn.part{number}", 1), "params": params}
            for number in itertools.count()
            for name, params in callables.items()
        )
        (folder / "catalog.json").write_text(json.dumps(list(islice(records, entries))))

    return kept(f"catalog-{entries}", make) / "catalog.json"

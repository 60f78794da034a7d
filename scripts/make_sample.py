"""Makes the sample that `sigmart run --sample` loads: scikit-learn as two dumps of one release,
and as the Python code of two.

Usage: .venv/bin/python scripts/make_sample.py [dumps] [code]
"""

import gzip
import io
import json
import lzma
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.pins import Pin

RELEASE = "1.5.2"
EARLIER_RELEASE = "1.3.2"  # here KMeans still made ten runs by default
MYPY = "mypy==1.15.0"  # it writes JSON by default
SAMPLE = Path(__file__).parents[1] / "sigmart" / "sample"

# Runs in the environment that has scikit-learn.
CATALOG_SCRIPT = """
import importlib, inspect, json, re, sklearn

def default(param):
    if param.default is not param.empty:
        return re.sub(r" at 0x\\w+", "", repr(param.default))

records = []
for package in sorted(sklearn.__all__):
    try:
        module = importlib.import_module(f"sklearn.{package}")
    except ImportError:
        continue
    defined = [n for n, v in vars(module).items() if getattr(v, "__module__", 0) == module.__name__]
    for name in sorted(getattr(module, "__all__", defined)):
        value = getattr(module, name, None)
        try:
            params = inspect.signature(value).parameters.values()
        except (TypeError, ValueError):
            continue
        if not name.startswith("_"):
            stars = {2: "*", 4: "**"}
            shown = {stars.get(p.kind, "") + p.name: default(p) for p in params}
            full_name = f"sklearn.{package}.{name}"
            records.append({"full_name": full_name, "name": name, "params": shown})
print(json.dumps(records, indent=1))
"""


def mypy_records(python: Path, site: Path, work: Path) -> dict[str, bytes]:
    shutil.copytree(site / "sklearn", work / "sklearn", ignore=shutil.ignore_patterns("tests"))
    (work / "mypy.ini").write_text("[mypy]\nignore_errors = true\nignore_missing_imports = true\n")
    subprocess.run([python, "-m", "mypy", "sklearn"], cwd=work, check=True)
    records = sorted(work.glob(".mypy_cache/*/sklearn/**/*.data.json"))
    return {path.relative_to(work).as_posix(): path.read_bytes() for path in records}


def pack(files: dict[str, bytes], target: Path) -> None:
    """Without times or owners, so that the same files give the same bytes."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    data = buffer.getvalue()
    is_xz = target.suffix == ".xz"
    target.write_bytes(lzma.compress(data, preset=7) if is_xz else gzip.compress(data, mtime=0))


def code_of(release: str) -> dict[str, bytes]:
    """A wheel's Python files as they are, without tests. A compiled module keeps only its name."""
    index = Index()
    files = {}
    with zipfile.ZipFile(
        index.obtain(index.locate(Pin("scikit-learn", release)), Limits())
    ) as wheel:
        for name in wheel.namelist():
            if "/tests/" in name:
                continue
            if name.endswith((".py", ".pyi", ".dist-info/METADATA")):
                files[f"{release}/{name}"] = wheel.read(name).replace(b"\r\n", b"\n")
            elif name.endswith((".so", ".pyd", ".pyx")):
                files[f"{release}/{name}"] = b""
    return files


def make_code() -> None:
    # In one archive, the second release costs little more than its differences.
    pack(code_of(EARLIER_RELEASE) | code_of(RELEASE), SAMPLE / "sklearn-code.tar.xz")


def make_dumps() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        uv = [sys.executable, "-m", "uv", "--quiet"]
        python = work / "env" / "bin" / "python"
        subprocess.run([*uv, "venv", work / "env"], check=True)
        packages = [f"scikit-learn=={RELEASE}", MYPY]
        subprocess.run([*uv, "pip", "install", "--python", python, *packages], check=True)
        [site] = work.glob("env/lib/*/site-packages")
        catalog = json.loads(subprocess.check_output([python, "-c", CATALOG_SCRIPT]))
        files = {"catalog.json": json.dumps(catalog, indent=1).encode()}
        pack(files | mypy_records(python, site, work), SAMPLE / f"sklearn-{RELEASE}-dumps.tar.gz")
        [licence] = site.glob("scikit_learn-*.dist-info/COPYING")
        # What follows the rule concerns the binaries in the wheel.
        notice = licence.read_text().partition("\n----")[0].rstrip() + "\n"
        (SAMPLE / "LICENSE.scikit-learn").write_text(notice)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["dumps", "code"]:
        {"dumps": make_dumps, "code": make_code}[part]()

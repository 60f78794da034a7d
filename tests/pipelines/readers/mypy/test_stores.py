"""Caches that the installed mypy writes, in each of its layouts."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import resources
from importlib.metadata import version

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sigmart
from sigmart_pipelines.readers.mypy import binary, read_record
from sigmart_pipelines.readers.mypy.newest import group_by_library
from sigmart_pipelines.readers.mypy.store import CacheRecord
from sigmart_pipelines.sources.files.entry import Entry, in_memory
from sigmart_pipelines.transform.frames import flatten
from tests.pipelines.readers.reading import read
from tests.support import rows, write_files, write_mypy_module

AS_JSON = ("--no-fixed-format-cache", "--no-sqlite-cache")
STUB = """
from typing import Final, Literal, overload
@overload
def cut(n: int) -> int: ...
@overload
def cut(s: str) -> str: ...
def ship(*, port, rush=False): ...
def größe(bits: Literal[-70000, 9007199254740993]) -> None: ...
HUGE: Final = -1180591620717411303425
"""


def run_mypy(folder, *arguments):
    subprocess.run([sys.executable, "-m", "mypy", *arguments], cwd=folder, check=True)
    return folder / ".mypy_cache"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """In mypy's default layout. `packaging` stands for a real, installed library."""
    files = {"kit.pyi": STUB, "app.py": "import kit, packaging.requirements"}
    return run_mypy(write_files(tmp_path_factory.mktemp("my [new] a=b#?%20"), files), "app.py")


def stored(cache, name):
    """The database that holds a record, and the record."""
    for path in cache.glob("*/cache*.db"):
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
            for (data,) in database.execute("SELECT data FROM files2 WHERE path = ?", [name]):
                return path, data
    raise LookupError(name)


def listing(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_an_installed_library_gets_its_release_and_the_folder_is_untouched(cache, home):
    before = listing(cache)
    sigmart.run(cache, library="packaging", home=home)
    query = "SELECT version, param FROM api WHERE public_name = 'packaging.version.Version'"
    assert rows(home, query) == [(version("packaging"), "version")]
    assert listing(cache) == before


def test_json_and_binary_give_equal_records(cache, tmp_path):
    run_mypy(cache.parent, *AS_JSON, f"--cache-dir={tmp_path}", "app.py")
    as_json = read(tmp_path)
    as_binary = read(cache)
    assert {"stdlib", "packaging", "kit"} <= as_binary.extracts.keys()
    assert (as_binary.modules, as_binary.messages) == (as_json.modules, [])


def test_overloads_keywords_and_long_integers(cache):
    kit = read(cache, "kit")
    cut = [
        (signature.role, signature.params[0].name)
        for signature in kit.signatures
        if signature.name == "cut"
    ]
    assert cut == [("overload", "n"), ("overload", "s")]
    port, rush = kit.params("kit.ship").values()
    assert (port.kind, port.has_default, rush.has_default) == ("keyword_only", False, True)
    assert kit.params("kit.größe")["bits"].annotation == "Literal[-70000, 9007199254740993]"
    assert [variable.value for variable in kit.modules["kit"].variables] == [str(-(2**70) - 1)]


def test_a_packed_cache_gives_the_same_records(cache, tmp_path):
    archive = shutil.make_archive(tmp_path / "cache", "zip", cache.parent, cache.name)
    assert read(archive, "kit").modules == read(cache, "kit").modules != {}


def test_writes_that_are_still_in_the_log_are_read(cache, tmp_path):
    copy = shutil.copytree(cache, tmp_path / "copy")
    path, data = stored(copy, "kit.data.ff")
    with closing(sqlite3.connect(path)) as writer:
        renamed = data.replace(b"port", b"dock")
        writer.execute("UPDATE files2 SET data = ? WHERE path = 'kit.data.ff'", [renamed])
        writer.commit()
        assert os.path.getsize(f"{path}-wal")
        for location in (copy, path):
            assert "dock" in read(location, "kit").params("kit.ship")


def test_a_damaged_shard_is_skipped_with_a_warning(cache, tmp_path):
    copy = shutil.copytree(cache, tmp_path / "copy")
    kept, _ = stored(copy, "kit.data.ff")
    next(path for path in copy.glob("*/cache*.db") if path != kept).write_bytes(b"rubbish" * 99)
    result = read(copy, "kit")
    assert result.modules["kit"].is_read
    assert "the database cannot be read" in result.messages[0]


def read_bytes(data):
    holder = Entry("/cache", 0, 0, False, bytes)
    return read_record(
        CacheRecord("kit", in_memory("/cache/kit.data.ff", data, holder), None, True)
    )


def test_an_unknown_tag_skips_the_module_with_a_warning(cache):
    _, data = stored(cache, "kit.data.ff")
    module = read_bytes(data.replace(bytes([106, 2, 3]), bytes([199, 2, 3])))
    (note,) = module.diagnostics
    assert (module.is_read, note.severity) == (False, "warning")
    assert "unknown tag 199" in note.message


@given(st.data())
def test_a_truncated_record_is_never_accepted(cache, drawn):
    _, data = stored(cache, "kit.data.ff")
    with pytest.raises(binary.DecodeError):
        binary.decode_module(data[: drawn.draw(st.integers(0, len(data) - 1))])


@given(st.randoms(use_true_random=True))
def test_altered_bytes_give_a_module_or_a_warning(cache, random):

    data = bytearray(stored(cache, "kit.data.ff")[1])
    for _ in range(random.randint(1, 3)):
        data[random.randrange(len(data))] = random.choice([random.randrange(256), 0, 2, 3, 20])
    module = read_bytes(bytes(data))
    assert module.is_read != bool(module.diagnostics)
    assert flatten([module])["modules"].height == 1


@pytest.mark.parametrize("start", [b"\x14\x16", b"\x34", b"\x03\x0f", b"\x1e\x16\x14"])
def test_endless_nesting_is_an_error(start):
    with pytest.raises(binary.DecodeError):
        binary.decode_module(b"\x32" + start + start[-2:] * 100_000)


def test_a_release_is_not_taken_from_changed_files(tmp_path):
    files = {
        "kit/__init__.py": "from . import saw",
        "kit/saw.py": "def cut(a): ...",
        "tool_kit-1.2.dist-info/METADATA": "Name: tool-kit\r\nVersion: 1.2\r\n\r\nVersion: 9",
        "tool_kit-1.2.dist-info/RECORD": "kit/__init__.py,,\nkit/saw.py,,\n",
    }
    cache = run_mypy(write_files(tmp_path, files), "-p", "kit")
    found = read(cache, "kit").extracts["kit"]
    assert (found.distribution, found.version) == ("tool-kit", "1.2")
    write_files(tmp_path, {"kit/saw.py": "def cut(b): ..."})
    assert read(cache, "kit").extracts["kit"].version is None


def write_with_meta(cache, module, functions, mypy, written=1):
    path = write_mypy_module(cache, module, functions)
    meta = f""""id": "{module}", "path": "{module}.py", "size": 1, "hash": "", "data_mtime": """
    text = f'{{{meta} {written}, "version_id": "{mypy}"}}'
    path.with_name(path.name.replace(".data.", ".meta.")).write_text(text)


def test_modules_that_only_an_earlier_mypy_wrote_are_skipped(tmp_path):
    write_with_meta(tmp_path, "kit.old", {}, "1.9.0", written=2)
    write_with_meta(tmp_path, "kit.new", {}, "1.10.0")
    write_with_meta(tmp_path, "code", {}, "1.9.0")
    result = read(tmp_path)
    assert result.modules.keys() == {"kit.new", "code"}
    assert result.extracts.keys() == {"kit", "code"}  # a project may shadow the standard library
    assert "kit.old" in result.messages[0]


def test_a_folder_within_a_cache_adds_to_what_was_loaded(tmp_path, home):
    write_mypy_module(tmp_path / "cache", "kit.saw", {"cut": []})
    drill = write_mypy_module(tmp_path / "cache", "kit.power.drill", {"bore": []})
    sigmart.run(tmp_path / "cache", home=home)
    sigmart.run(drill.parent, home=home)
    assert rows(home, "SELECT name FROM callables ORDER BY name") == [("bore",), ("cut",)]


def test_the_standard_library_of_any_python_is_known_without_meta_records():
    listed = (resources.files("mypy") / "typeshed/stdlib/VERSIONS").read_text().splitlines()
    names = [item.partition(":")[0] for item in listed if item and item[0] != "#"]
    records = [CacheRecord(name, None) for name in names]
    assert group_by_library(records).keys() == {"stdlib", "typing_extensions"}

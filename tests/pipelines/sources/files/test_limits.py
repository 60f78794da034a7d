import gzip
import json
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

from sigmart_pipelines.sources.files import archives
from tests.pipelines.readers.reading import read
from tests.pipelines.sources.files.test_saved_files import DOCUMENTS, tarred, zipped
from tests.support import ROOT, write_catalog

CATALOG = json.dumps(DOCUMENTS["catalog"]).encode()
LARGE = CATALOG + b" " * 2_000_000


@pytest.mark.parametrize(
    ("limit", "data"),
    [
        ("file_mb", LARGE),
        ("file_mb", gzip.compress(LARGE)),
        ("file_mb", zipped({"a.json": LARGE})),
        ("file_mb", tarred({"a.json": LARGE})),
        ("expanded_mb", zipped({"a.json": LARGE})),
        ("expanded_mb", gzip.compress(tarred({"a.json": LARGE}))),
        ("archive_members", zipped({"a.json": CATALOG, "b": ""})),
        ("archive_members", tarred({"a.json": CATALOG, "b": b""})),
        ("archive_depth", zipped({"a.zip": zipped({"a.json": CATALOG})})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_limit_refuses_and_can_be_raised(tmp_path, limit, data):
    (tmp_path / "input").write_bytes(data)
    assert f"{limit} = 1" in read(tmp_path / "input", **{limit: 1}).messages[0]
    assert "kit" in read(tmp_path / "input", **{limit: 3}).extracts


def test_members_past_the_room_for_raw_ones_are_still_read(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_RAW_BYTES", 0)
    (tmp_path / "a.tar").write_bytes(tarred({"a.json": LARGE}))
    assert read(tmp_path / "a.tar").extracts.keys() == {"kit", "box"}


def declared_zip(path, name, size):
    """An archive whose directory gives `name` that size."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.json", CATALOG)
        archive.writestr(name, CATALOG)
        archive.getinfo(name).file_size = size
    return path


def test_compiled_code_in_a_zip_does_not_count(tmp_path):
    result = read(declared_zip(tmp_path / "a.zip", "libkit.so.2", 10**10))
    assert (result.messages, result.extracts.keys()) == ([], {"kit", "box"})


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_what_would_fill_the_memory_is_refused_under_a_cap(tmp_path):
    gigabyte = gzip.compress(b" " * 10**7) * 100
    (tmp_path / "spaces.json.gz").write_bytes(gzip.compress(CATALOG) + gigabyte)
    for name, type_ in (("member", tarfile.REGTYPE), ("long-name", tarfile.GNUTYPE_LONGNAME)):
        header = tarfile.TarInfo("a.json")
        header.size, header.type = 10**9, type_
        (tmp_path / f"{name}.tgz").write_bytes(gzip.compress(header.tobuf()) + gigabyte)
    declared_zip(tmp_path / "wide.zip", "b.json", 10**9)
    (tmp_path / "sparse.json").write_bytes(CATALOG)
    os.truncate(tmp_path / "sparse.json", 5 * 10**9)
    script = (
        "import resource, sys; from tests.pipelines.readers.reading import read;"
        "resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2);"
        "print(*read(sys.argv[1]).messages, sep='\\n')"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT, capture_output=True)
    causes = [line.partition(". ")[0] for line in done.stdout.decode().splitlines()]
    assert sorted(causes) == [
        *["it exceeds the limit expansion_ratio = 250"] * 3,
        "it exceeds the limit file_mb = 1024",
        "the archive is damaged or cut off (a header is too long)",
    ]


def test_links_neither_loop_nor_widen_the_input(tmp_path):
    write_catalog(tmp_path / "beside.json", {"box.saw": {}})
    folder = write_catalog(tmp_path / "in" / "deep" / "a.json", {"kit.saw": {}}).parents[1]
    for name, target in {"loop": folder, "up": tmp_path, "self": "self", "gone": "x"}.items():
        (folder / "deep" / name).symlink_to(target)
    os.mkfifo(folder / "pipe.json")
    assert [signature.full_name for signature in read(folder).signatures] == ["kit.saw"]

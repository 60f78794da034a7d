"""A file as people save it gives the same records as a clean one."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest

from tests.pipelines.readers.reading import read
from tests.support import write_catalog, write_mypy_module

FUNCTION = {"kind": "function", "parameters": [{"name": "größe", "kind": "keyword-only"}]}
SYMBOL = {"node": {".class": "FuncDef", "flags": [], "arg_names": ["größe"], "arg_kinds": [0]}}
DOCUMENTS = {
    "catalog": [
        {"full_name": f"{name}.saw", "params": {"größe": "'µ'"}} for name in ("kit", "box")
    ],
    "mypy": {".class": "MypyFile", "_fullname": "kit", "names": {"saw": SYMBOL}},
    "griffe": {"kit": {"kind": "module", "name": "kit", "members": {"saw": FUNCTION}}},
}


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


WAYS = {
    "bom.json": lambda text: text.encode("utf-8-sig"),
    "powershell.json": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian.json": lambda text: text.encode("utf-16-be"),
    "utf-32.json": lambda text: text.encode("utf-32"),
    "titled.txt": lambda text: f"[draft] Größen {{2024}}\r\n\r\n{text}\n\x1a".encode(),
    "titled-16.txt": lambda text: f"Our API\n{text}".encode("utf-16"),
    "pasted.md": lambda text: f"# API\n```json\n{text}\n```\n".encode(),
    "A [1] k=v.JSON": str.encode,
    "no-extension": str.encode,
    "a.json.gz": lambda text: gzip.compress(text.encode("utf-16")),
    "a.bz2": lambda text: bz2.compress(text.encode()),
    "a.zip": lambda text: zipped({"d\\a.json": text, "__MACOSX/d/._a.json": "\0"}),
    "a.tar": lambda text: tarred({"../../a.json": text.encode()}),
    "a.TXZ": lambda text: lzma.compress(tarred({"./a.json": text.encode()})),
    "nested.zip": lambda text: zipped({"a.tgz": gzip.compress(tarred({"a": text.encode()}))}),
    "twice.zip": lambda text: zipped({"inner.zip": zipped({"a.json": text})}),
}


@pytest.mark.parametrize("name", WAYS)
@pytest.mark.parametrize("document", DOCUMENTS.values(), ids=DOCUMENTS)
def test_the_same_records(tmp_path, document, name):
    (tmp_path / "clean.json").write_text(json.dumps(document))
    folder = tmp_path / "saved"
    folder.mkdir()
    (folder / name).write_bytes(WAYS[name](json.dumps(document, indent=2, ensure_ascii=False)))
    clean = read(tmp_path / "clean.json")
    assert "größe" in clean.params("kit.saw")
    for location in (folder, folder / name):
        assert read(location)[1:] == (clean.modules, [])
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "clean.json", folder, folder / name]


@pytest.mark.parametrize(
    "lines",
    [DOCUMENTS["catalog"], [DOCUMENTS["mypy"], DOCUMENTS["mypy"] | {"_fullname": "box"}]],
    ids=["catalog", "mypy"],
)
def test_json_lines(tmp_path, lines):
    (tmp_path / "a.jsonl").write_text("\r\n\r\n".join(map(json.dumps, lines)))
    assert {signature.full_name for signature in read(tmp_path).signatures} == {
        "kit.saw",
        "box.saw",
    }


def test_numbers_that_strict_parsers_refuse_or_round(tmp_path):
    params = {"a": float("nan"), "b": float("-inf"), "c": 2**70 + 1}
    found = read(write_catalog(tmp_path / "a.json", {"kit.saw": params})).params("kit.saw")
    assert [param.default.value for param in found.values()] == ["nan", "-inf", str(2**70 + 1)]


def test_a_cache_of_which_some_files_are_compressed_is_one_cache(tmp_path):
    write_mypy_module(tmp_path, "kit.saw", {"cut": []})
    drill = write_mypy_module(tmp_path, "kit.drill", {"bore": []})
    drill.with_suffix(".JSON.gz").write_bytes(gzip.compress(drill.read_bytes()))
    drill.unlink()
    assert [module.module for module in read(tmp_path).modules.values()] == ["kit.drill", "kit.saw"]


RECORD = '[{"full_name": "kit.saw", "params": {"a": "µ"}}'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (f"{RECORD},]".encode(), "a comma before the closing bracket at line 1"),
        (f"Title\n\n{RECORD} // old\n]".encode(), "a comment at line 3"),
        (RECORD.encode(), "cut off"),
        (f"{RECORD}]".encode("cp1252"), "is not valid UTF-8. Save the file as UTF-8"),
        (f"{RECORD}, {'[' * 100_000}".encode(), "nested too deeply"),
        (f"{RECORD}, {'1' * 5000}]".encode(), "number too long"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (gzip.compress(RECORD.encode())[:-9], "damaged or cut off"),
        (zipped({"a.json": RECORD})[:-30], "damaged or cut off"),
        (tarred({"a.json": f"{RECORD}]".encode(), "b": b"b"})[:1024], "damaged or cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_cause(tmp_path, data, cause):
    (tmp_path / "a.json").write_bytes(data)
    result = read(tmp_path / "a.json")
    assert result.modules == {}
    assert cause in result.messages[0]

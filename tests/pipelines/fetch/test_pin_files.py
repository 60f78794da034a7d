import json

import pytest

from sigmart_pipelines.fetch.pin_files import read_pins
from sigmart_pipelines.fetch.pins import PYPI, Sources
from sigmart_warehouse.errors import InputError
from tests.support import write_files

REQUIREMENTS = """\
# made by pip-compile, caf\xe9
Tool_Kit[fast] == 1.0 \\
    --hash=sha256:AA \\
    --hash=sha256:bb
    # via app
saw==2.0rc1 ; python_version < "3.9"  # old
"""
UV = """\
version = 1
requires-python = ">=3.11"
[[package]]
name = "app"
version = "0.1"
source = { editable = "." }
[[package]]
name = "tool-kit"
version = "1.0"
source = { registry = "PYPI" }
sdist = { hash = "sha256:aa" }
wheels = [{ hash = "sha256:bb" }]
[[package]]
name = "saw"
version = "2.0rc1"
source = { registry = "http://own.test/simple" }
[[package]]
name = "fork"
version = "3"
source = { git = "http://git.test/fork" }
""".replace("PYPI", PYPI)
POETRY = """\
[[package]]
name = "Tool_Kit"
version = "1.0"
files = [{ file = "a", hash = "sha256:aa" }, { file = "b", hash = "sha256:bb" }]
[[package]]
name = "saw"
version = "2.0rc1"
source = { type = "legacy", url = "http://own.test/simple" }
[[package]]
name = "fork"
version = "3"
source = { type = "git", url = "http://git.test/fork" }
[metadata]
content-hash = "0"
"""
PYLOCK = """\
lock-version = "1.0"
[[packages]]
name = "tool-kit"
version = "1.0"
sdist = { hashes = { sha256 = "aa" } }
wheels = [{ hashes = { sha256 = "bb" } }]
[[packages]]
name = "saw"
version = "2.0rc1"
index = "http://own.test/simple"
wheels = [{ name = "saw-2.0rc1-py3-none-any.whl" }]
[[packages]]
name = "fork"
vcs = { type = "git" }
"""
PIPFILE = json.dumps(
    {
        "_meta": {
            "pipfile-spec": 6,
            "sources": [
                {"name": "pypi", "url": PYPI},
                {"name": "own", "url": "http://own.test/simple"},
            ],
        },
        "default": {"tool-kit": {"version": "==1.0", "hashes": ["sha256:aa", "sha256:bb"]}},
        "develop": {"saw": {"version": "==2.0rc1", "index": "own"}, "fork": {"git": "x"}},
    },
    indent=4,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", [REQUIREMENTS, UV, POETRY, PYLOCK, PIPFILE], ids=range(5))
def test_each_format_is_told_by_its_content(tmp_path, text, encoding):
    (tmp_path / "old").write_text(text, encoding, newline="\r\n")
    found = read_pins(tmp_path / "old")
    assert list(map(str, found.pins)) == ["tool-kit==1.0", "saw==2.0rc1"]
    assert found.pins[0].hashes == {"sha256:aa", "sha256:bb"}
    assert found.pins[0].sources == Sources()
    if text != REQUIREMENTS:
        assert found.pins[1].sources.index == "http://own.test/simple"
        assert [each.message.split()[0] for each in found.skipped] == ["fork"]


def test_includes_and_options_are_followed_and_the_rest_is_reported(tmp_path):
    write_files(
        tmp_path,
        {
            "dev.txt": "-r base/all.txt\n-c limits.txt\nsaw>=2\n-e .\n"
            "fork @ git+http://ann:secret@git.test/fork\nawl=3\n-r gone.txt\n"
            "--index-url=http://own.test/simple\n",
            "base/all.txt": "kit===1.0\n-r ../dev.txt\n-f wheels\nplane==1.*",
            "limits.txt": "unused==9",
        },
    )
    found = read_pins(tmp_path / "dev.txt")
    [pin] = found.pins
    assert str(pin) == "kit==1.0"
    assert pin.sources == Sources("http://own.test/simple", (), (str(tmp_path / "base/wheels"),))
    assert [(e.origin.rpartition("/")[2], e.severity) for e in found.skipped] == [
        ("all.txt:4", "warning"),
        ("dev.txt:3", "warning"),
        ("dev.txt:4", "warning"),
        ("dev.txt:5", "warning"),
        ("dev.txt:6", "error"),
        ("dev.txt:7", "error"),
    ]
    assert "secret" not in str(found)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("titled.txt", 'torch==1.11\n[{"full_name": "torch.add", "params": {}}]'),
        ("module.py", "x==1"),
        ("script", "import os\ncount=1\nlimit = 2"),
        ("notes.txt", "pandas\nnumpy"),
    ],
)
def test_other_files_are_left_to_the_readers(tmp_path, name, text):
    assert read_pins(write_files(tmp_path, {name: text}) / name) is None


@pytest.mark.parametrize(
    "text",
    [
        UV[:-9],
        PIPFILE[:-9],
        PYLOCK.replace('"1.0"', '"2.0"', 1),
        'version = 3\n[[package]]\nname = "serde"\nversion = "1.0.0"',
    ],
    ids=["cut off", "cut JSON", "later format", "Cargo"],
)
def test_a_lock_that_cannot_be_trusted_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="lock file"):
        read_pins(write_files(tmp_path, {"a.lock": text}) / "a.lock")

import json

import pytest

from sigmart_pipelines.sources.lock_files.detection import read_pins
from sigmart_pipelines.sources.pins import PYPI, IndexOptions
from sigmart_warehouse.core.errors import InputError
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
PDM = """\
[metadata]
lock_version = "4.5.1"
content_hash = "sha256:0"
[[metadata.targets]]
requires_python = ">=3.11"
[[package]]
name = "tool-kit"
version = "1.0"
files = [{ file = "a", hash = "sha256:aa" }]
[[package]]
name = "tool-kit"
version = "1.0"
extras = ["fast"]
files = [{ file = "a", hash = "sha256:aa" }]
[[package]]
name = "fork"
version = "3"
hg = "http://hg.test/fork"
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


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("text", [REQUIREMENTS, UV, POETRY, PYLOCK, PIPFILE], ids=range(5))
def test_each_format_is_recognized_by_its_content(tmp_path, text, encoding):
    (tmp_path / "old").write_text(text, encoding, newline="\r\n")
    found = read_pins(tmp_path / "old")
    assert list(map(str, found.pins)) == ["tool-kit==1.0", "saw==2.0rc1"]
    assert found.pins[0].hashes == {"sha256:aa", "sha256:bb"}
    assert found.pins[0].index_options == IndexOptions()
    if text != REQUIREMENTS:
        assert found.pins[1].index_options.index == "http://own.test/simple"
        assert [problem.message.split()[0] for problem in found.skipped] == ["fork"]


def test_includes_and_options_are_followed_and_the_rest_is_reported(tmp_path):
    write_files(
        tmp_path,
        {
            "dev.txt": "-r base/all.txt\n-c limits.txt\nsaw>=2\n-e .\n"
            "fork @ git+http://ann:secret@git.test/fork\nawl=3\n-r gone.txt\n"
            "--index-url=http://own.test/simple\n",
            "base/all.txt": "kit===1.0\n-r ../dev.txt\n-f wheels\nplane==1.*",
            "base/wheels/kit-1.0.zip": "",
            "limits.txt": "unused==9",
        },
    )
    found = read_pins(tmp_path / "dev.txt")
    [pin] = found.pins
    assert str(pin) == "kit==1.0"
    assert pin.index_options == IndexOptions(
        "http://own.test/simple", (), (str(tmp_path / "base/wheels"),)
    )
    assert [(problem.origin.rpartition("/")[2], problem.severity) for problem in found.skipped] == [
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
        UV.replace("version = 1", "version = 2", 1),
        'version = 3\n[[package]]\nname = "serde"\nversion = "1.0.0"',
    ],
    ids=["cut off", "cut JSON", "later format", "later uv", "Cargo"],
)
def test_a_lock_that_cannot_be_trusted_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="lock file"):
        read_pins(write_files(tmp_path, {"a.lock": text}) / "a.lock")


def read(folder, text):
    return read_pins(write_files(folder, {"old": text}) / "old")


OLDER_PDM = (
    PDM.replace("files =", "#") + '[metadata.files]\n"tool-kit 1.0" = [{hash = "sha256:aa"}]'
)


@pytest.mark.parametrize("text", [PDM, OLDER_PDM], ids=["present", "older"])
def test_pdm_repeats_a_package_for_its_extras_and_names_any_repository(tmp_path, text):
    found = read(tmp_path, text)
    assert [(str(pin), pin.hashes) for pin in found.pins] == [("tool-kit==1.0", {"sha256:aa"})]
    assert [problem.message.split()[0] for problem in found.skipped] == ["fork"]


def test_requirements_are_spelt_in_all_of_pips_ways(tmp_path):
    found = read(
        tmp_path,
        "--pypi-url http://own.test\n--extra-index http://more.test\n--pre\n-f not-beside\n"
        "tools.zip==1.0 -C build=fast\nkit-1.0.tar.bz2\n",
    )
    [pin] = found.pins
    assert str(pin) == "tools-zip==1.0"
    assert pin.index_options == IndexOptions(
        "http://own.test", ("http://more.test",), ("not-beside",)
    )
    assert ["is not fetched" in problem.message for problem in found.skipped] == [True]


def test_a_folder_that_a_lock_names_may_be_flat_or_an_index(tmp_path):
    folder = tmp_path / "own"
    for text in (
        UV.replace("http://own.test/simple", "own"),
        PYLOCK.replace("http://own.test/simple", folder.as_uri()),
    ):
        assert read(tmp_path, text).pins[1].index_options == IndexOptions(
            str(folder), (), (str(folder),)
        )


def test_a_pylock_may_give_only_the_path_of_a_file(tmp_path):
    package = 'name = "saw"\nwheels = [{ path = "own/saw-2.0-py3-none-any.whl" }]'
    [pin] = read(tmp_path, f'lock-version = "1.0"\n[[packages]]\n{package}').pins
    assert (str(pin), pin.index_options.find_links) == ("saw==2.0", (str(tmp_path / "own"),))


@pytest.mark.parametrize(
    ("written", "index"),
    [("http://$NAME:$KEY@own.test", "http://${NAME}:${KEY}@own.test"), ("$INDEX", "${INDEX}")],
)
def test_pipenvs_variables_are_not_taken_literally(tmp_path, written, index):
    found = read(tmp_path, PIPFILE.replace("http://own.test/simple", written))
    assert found.pins[1].index_options.index == index

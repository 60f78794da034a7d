"""`impact` with several upgrades, and with lock files as real projects have them."""

import pytest

import sigmart
from tests.support import write_files, write_wheel

OLD, NEW = "def send(retries=1): ...", "def send(retries=2): ..."
WHEELS = [
    ("otel-api", "1.0", {"otel/api/__init__.py": OLD}),
    ("otel-api", "2.0", {"otel/api/__init__.py": NEW}),
    ("otel-sdk", "1.0", {"otel/sdk/__init__.py": OLD}),
    ("otel-sdk", "2.0", {"otel/sdk/__init__.py": NEW}),
    ("kit", "1.0+cpu", {"kit/__init__.py": OLD, "kit_extras.py": OLD}),
    ("kit", "2.0+cpu", {"kit/__init__.py": NEW, "kit_extras.py": NEW}),
    ("blobs", "1.0", {"blobs/data.bin": ""}),
    ("blobs", "2.0", {"blobs/data.bin": ""}),
    ("py-gone", "1.0", {"gone/__init__.py": OLD}),
    ("pg", "1.0", {"pg/__init__.py": OLD}),
    ("pg-wheels", "1.0", {"pg/__init__.py": OLD}),
]
CODE = """import kit, pg
from otel import api, sdk
api.send()
sdk.send()
kit.send()
import gone
try:
    from gone import send
except ImportError:
    pass
"""
PINS = "otel-api=={0}\notel-sdk=={0}\nkit=={0}+cpu\nblobs=={0}\ntypes-kit=={0}.0.2025\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locks")
    for wheel in WHEELS:
        write_wheel(folder / "wheels", *wheel)
    index = "--find-links wheels\n"
    files = {
        "app.py": CODE,
        "extras.py": "import kit_extras\nkit_extras.send()\n",
        "other.py": "import os\n",
        "old.txt": index + PINS.format("1.0"),
        "new.txt": index + PINS.format("2.0"),
        "with.txt": index + "kit==1.0+cpu\npy-gone==1.0\npg==1.0\n",
        "without.txt": index + "kit==1.0+cpu\npg-wheels==1.0\n",
        "range1.txt": "pg==1.0\nkit>=1\n",
        "range2.txt": "pg==1.0\nkit>=2\n",
        "ranges.txt": "kit>=2\n",
    }
    return write_files(folder, files)


@pytest.fixture
def impact(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    return lambda *arguments: cli("impact", *arguments, "--format", "json", home=folder / "home")


def places(outcome):
    return [(finding["line"], finding["severity"]) for finding in outcome.json()]


def test_each_bump_is_compared_or_skipped_with_the_locks_own_index(impact, folder):
    outcome = impact("app.py", "--lock", "old.txt", "new.txt")
    assert (outcome.status, places(outcome)) == (0, [(3, "silent"), (4, "silent"), (5, "silent")])
    assert "not used in this code: blobs, types-kit" in outcome.err

    upgrades = ["--upgrade", "otel-api", "1.0", "2.0", "--upgrade", "kit", "1.0+cpu", "2.0+cpu"]
    assert places(impact("app.py", *upgrades)) == [(3, "silent"), (5, "silent")]
    assert "upgraded twice" in impact("app.py", *upgrades, "--upgrade", "otel-api", "2", "1").err
    with pytest.warns(UserWarning, match="otel: no call or import in this code resolves"):
        sigmart.impact("other.py", upgrade=[("otel-sdk", "1.0", "2.0")], home=folder / "home")


def test_a_named_upgrade_covers_every_library_of_the_release(impact, folder, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder / "wheels"))
    versions = ("1.0+cpu", "2.0+cpu")
    assert places(impact("extras.py", "--upgrade", "kit", *versions)) == [(2, "silent")]


def test_a_dropped_library_that_is_still_imported_is_a_finding(impact):
    outcome = impact(
        "app.py", "--lock", "with.txt", "without.txt", "--all", "--fail-on", "breaking"
    )
    assert (outcome.status, places(outcome)) == (1, [(6, "breaking"), (8, "info")])


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("range2.txt", "not checked: kit: it changes from kit>=1"),
        ("ranges.txt", "pins no release"),
    ],
)
def test_ranges_are_refused(impact, new, cause):
    outcome = impact("app.py", "--lock", "range1.txt", new)
    assert (outcome.status, cause in outcome.err) == (2, True)

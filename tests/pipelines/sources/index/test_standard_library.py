"""The standard library as a library, which needs neither an index nor that interpreter."""

import zipfile

import pytest
from packaging.requirements import Requirement

import sigmart
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.errors import InputError
from tests.support import rows


def test_a_range_gives_each_minor_version():
    pins = Index().pins(Requirement("python>=3.11,<3.14"))
    assert list(map(str, pins)) == ["python==3.11", "python==3.12", "python==3.13"]


def test_a_version_has_only_its_own_modules(tmp_path, monkeypatch):
    monkeypatch.setenv("SIGMART_CACHE", str(tmp_path))
    index, stubs = Index(), {}
    for version in ("3.11", "3.12.4"):
        with zipfile.ZipFile(index.obtain(index.locate(Pin("python", version)), Limits())) as wheel:
            stubs[version] = set(wheel.namelist())
    assert {"imp.pyi", "distutils/util.pyi"} <= stubs["3.11"] - stubs["3.12.4"]
    assert "tomllib.pyi" in stubs["3.11"] & stubs["3.12.4"]


def test_a_version_that_typeshed_lacks_is_refused():
    with pytest.raises(InputError, match=r"describes only Python 3\.\d+ to 3\.\d+"):
        Index().locate(Pin("python", "2.7"))


@pytest.mark.slow
def test_diff_of_two_versions(home):
    changes = sigmart.diff("stdlib", "3.10", "3.13", home=home).filter(change="name_removed")
    assert {
        *("distutils", "imp", "cgi", "asyncio.coroutine", "unittest.TestCase.assertEquals"),
        *("configparser.SafeConfigParser", "locale.format"),
    } <= set(changes["name"])
    query = "SELECT version FROM deprecations WHERE public_name = 'datetime.datetime.utcnow'"
    assert ("3.13",) in rows(home, query)

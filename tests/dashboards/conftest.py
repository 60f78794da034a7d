import pytest

import sigmart
from tests.dashboards.mixed import load_mixed
from tests.dashboards.support import NEW, OLD, OTHER
from tests.support import browser_page, write_catalog, write_mypy_module


@pytest.fixture(scope="session")
def kit_home(tmp_path_factory):
    """Two releases of `kit`, a catalog of `shed` and a cache of `lean`. Only for reading."""
    folder = tmp_path_factory.mktemp("kit")
    home = folder / "home"
    sigmart.run(write_catalog(folder / "old.json", OLD), version="1.0", home=home)
    sigmart.run(write_catalog(folder / "new.json", NEW), version="2.0", home=home)
    write_mypy_module(folder / ".mypy_cache", "lean", {"lift": ["tol", "load"]})
    sigmart.run(write_catalog(folder / "shed.json", OTHER), folder / ".mypy_cache", home=home)
    return home


@pytest.fixture(scope="session")
def mixed_home(tmp_path_factory):
    """Only for reading."""
    return load_mixed(tmp_path_factory.mktemp("mixed"))


@pytest.fixture(scope="module")
def browser():
    with browser_page() as first:
        yield first.context.browser

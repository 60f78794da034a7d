import shutil

import pytest

import sigmart
from sigmart_impact.model.library import Library
from sigmart_warehouse.core.home import Home
from tests.impact.releases import MILL, write_release
from tests.support import rows, write_wheel


@pytest.fixture(scope="session")
def shop_home(tmp_path_factory):
    """shop 1.0 and 2.0. Shared, so only for reading."""
    folder = tmp_path_factory.mktemp("shop")
    for version in ("1.0", "2.0"):
        sigmart.run(write_release(folder, version), version=version, home=folder / "home")
    return folder / "home"


@pytest.fixture(scope="session")
def old_shop(shop_home):
    [ids] = rows(shop_home, "SELECT snapshot_id FROM snapshots WHERE version = '1.0'")
    return Library.read(Home(shop_home), ids)


@pytest.fixture
def home(shop_home, tmp_path):
    return shutil.copytree(shop_home, tmp_path / "home")


@pytest.fixture(scope="session")
def mill_wheels(tmp_path_factory):
    """mill 1.0 and 2.0, under a distribution name that does not give the import name away."""
    folder = tmp_path_factory.mktemp("mill")
    for version in ("1.0", "2.0"):
        paths = (MILL / version).rglob("*.py")
        files = {path.relative_to(MILL / version).as_posix(): path.read_text() for path in paths}
        write_wheel(folder, "flour-works", version, files)
    return folder


@pytest.fixture(scope="session")
def mill_home(mill_wheels, tmp_path_factory):
    """Shared, so only for reading."""
    home = tmp_path_factory.mktemp("mill-home")
    sigmart.run(*mill_wheels.iterdir(), home=home)
    return home

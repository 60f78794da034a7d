import shutil

import pytest

import sigmart
from sigmart_pipelines.impact.model.library import Library
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from tests.pipelines.impact.releases import write_release
from tests.support import rows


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
    return Library.read(Lake.of(Home(shop_home)), ids)


@pytest.fixture
def home(shop_home, tmp_path):
    return shutil.copytree(shop_home, tmp_path / "home")

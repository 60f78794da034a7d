import json
import shutil
from typing import NamedTuple

import pytest
from hypothesis import settings

import sigmart
from sigmart.cli import main
from sigmart_warehouse.publish import empty_file
from tests.support import CORPUS

pytest_plugins = ["tests.operations.fixtures"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session", autouse=True)
def download_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIGMART_CACHE", str(tmp_path_factory.mktemp("downloads")))
        yield


@pytest.fixture(scope="session", autouse=True)
def new_homes_start_from_a_template(tmp_path_factory):
    """Creating the tables and macros takes half a second, and the tests make hundreds of homes."""
    template = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    create = empty_file._connect_with_schema

    def connect_to_copy(path):
        if not template.exists():
            with create(template) as connection:
                connection.execute("CHECKPOINT")
        return empty_file.connect_for_loading(shutil.copyfile(template, path))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(empty_file, "_connect_with_schema", connect_to_copy)
        yield


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, monkeypatch):
    """No test sees the developer's home or sigmart.toml, and no quick one the package index."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.chdir(tmp_path)
    for name in ("SIGMART_HOME", "SIGMART_CONFIG", "SIGMART_MIRROR", "VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def cli(home, capsys):
    """Runs a command in this process, against `home` unless given another."""

    def invoke(*arguments, home=home):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main(["--home", str(home), *map(str, arguments)])
        return Outcome(ended.value.code, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def sample_home(tmp_path_factory):
    """Shared, so only for reading."""
    home = tmp_path_factory.mktemp("sample")
    sigmart.run(sample=True, home=home)
    return home


@pytest.fixture(scope="session")
def torch_home(tmp_path_factory):
    """The five PyTorch dumps. Shared, so only for reading."""
    if not CORPUS.is_dir():
        pytest.skip("needs the corpus in ../shared")
    home = tmp_path_factory.mktemp("torch")
    sigmart.run(CORPUS / "torch-dumps" / "titled", home=home)
    return home

import pytest

from sigmart_pipelines.sources.index import transport
from tests.pipelines.sources.index.indexes import FakeIndex, forget_installer_settings, serving


@pytest.fixture(autouse=True)
def plain_settings(isolated, monkeypatch, tmp_path):
    forget_installer_settings(monkeypatch, tmp_path)
    monkeypatch.setattr(transport, "_BACKOFF_SECONDS", 0)


@pytest.fixture
def index(plain_settings, monkeypatch):
    with serving(FakeIndex()) as server:
        monkeypatch.setenv("PIP_INDEX_URL", server.url)
        yield server


@pytest.fixture
def other_index():
    with serving(FakeIndex()) as server:
        yield server

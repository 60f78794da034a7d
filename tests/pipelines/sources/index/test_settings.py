import pytest

from sigmart_pipelines.sources.index import installer_config
from sigmart_pipelines.sources.index.settings import read_settings
from sigmart_pipelines.sources.pins import PYPI, IndexOptions
from sigmart_warehouse.core.errors import InputError
from tests.support import write_files


@pytest.fixture
def configure(tmp_path, monkeypatch):
    """Writes settings files. Nothing here is contacted."""
    monkeypatch.delenv("PIP_CONFIG_FILE")
    monkeypatch.delenv("UV_NO_CONFIG")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user"))
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path / "system"))
    for finder in ("_pip_files", "_uv_files"):
        paths = getattr(installer_config, finder)
        ours = lambda paths=paths: [path for path in paths() if path.is_relative_to(tmp_path)]  # noqa: E731
        monkeypatch.setattr(installer_config, finder, ours)
    return lambda files: write_files(tmp_path, files)


def test_without_settings_the_index_is_pypi(configure):
    assert read_settings().urls.all == (PYPI,)


def test_pips_settings_override_each_other_as_in_pip(configure, monkeypatch):
    configure(
        {
            "system/pip/pip.conf": "[global]\nindex-url = http://system.test\ncert = /ca.pem",
            "user/pip/pip.conf": "\ufeff[global]\nindex_url = http://user.test/%41\n"
            "[install]\nextra-index-url =\n  http://a.test\n  http://b.test\n"
            "[search]\nindex-url = http://search.test",
        }
    )
    settings = read_settings()
    assert settings.urls.all == ("http://user.test/%41", "http://a.test", "http://b.test")
    assert settings.certificates == "/ca.pem"
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", "http://c.test")
    monkeypatch.setenv("PIP_DEFAULT_TIMEOUT", "5")
    assert read_settings().urls.all == ("http://user.test/%41", "http://c.test")
    assert read_settings().timeout == 5


def test_uvs_project_and_user_settings_add_up(configure, monkeypatch, tmp_path):
    configure(
        {
            "pyproject.toml": """
                [tool.uv]
                find-links = ["wheels"]
                sources = { Big_Kit = { index = "gpu" } }
                index = [
                    { name = "gpu", url = "http://gpu.test", explicit = true },
                    { url = "http://team.test" },
                ]""",
            "user/uv/uv.toml": '[[index]]\nurl = "http://mirror.test"\ndefault = true',
            "src/pyproject.toml": "[project]",
        }
    )
    monkeypatch.chdir(tmp_path / "src")
    settings, wheels = read_settings(), (tmp_path / "wheels").as_uri()
    assert settings.urls.all == ("http://team.test", "http://mirror.test", wheels)
    assert settings.urls_for("big-kit", IndexOptions()).all == ("http://gpu.test", wheels)
    monkeypatch.setenv("PIP_INDEX_URL", "http://now.test")
    assert read_settings().urls.pooled == ("http://now.test",)


OWN = '[[tool.uv.index]]\nname = "own"\nurl = "http://own.test"\n'
BOUND = f"{OWN}explicit = true\n[tool.uv.sources]\n"
WORKSPACE = '[tool.uv.workspace]\nmembers = ["parts/*"]\n'
MEMBER = {"parts/app/pyproject.toml": "[tool.uv]\npackage = false"}


@pytest.mark.parametrize(
    ("project", "other_files", "asked"),
    [
        (BOUND + 'kit = [{ index = "own", extra = "gpu" }]', {}, ["http://own.test", PYPI]),
        (BOUND + 'kit = [{ index = "own" }]', {}, ["http://own.test"]),
        (BOUND + 'kit = { index = "own" }', {"uv.toml": "offline = false"}, ["http://own.test"]),
        (OWN, {"uv.toml": ""}, [PYPI]),
        (OWN + "explicit = true\ndefault = true", {}, []),
        (OWN, {"user/uv/uv.toml": '[[index]]\nname = "own"\nurl = "x"'}, ["http://own.test", PYPI]),
        (OWN + WORKSPACE, MEMBER, ["http://own.test", PYPI]),
        (OWN + WORKSPACE + 'exclude = ["parts/app"]', MEMBER, [PYPI]),
        (BOUND + 'kit = { index = "own" }\n' + WORKSPACE, MEMBER, ["http://own.test"]),
    ],
)
def test_a_project_is_sought_where_uv_seeks_it(
    configure, monkeypatch, tmp_path, project, other_files, asked
):
    configure({"pyproject.toml": project, "parts/app/code.py": "", **other_files})
    monkeypatch.chdir(tmp_path / "parts/app")
    assert list(read_settings().urls_for("kit", IndexOptions()).all) == asked


def test_pips_paths_may_start_at_the_home_folder(configure, tmp_path):
    configure({"user/pip/pip.conf": "[global]\ncert = ~/ca.pem\nclient-cert = ~/me.pem"})
    settings = read_settings()
    assert settings.certificates == str(tmp_path / "ca.pem")
    assert settings.client_certificate == str(tmp_path / "me.pem")


def test_no_index_outweighs_an_index_that_a_file_names(monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    assert read_settings().urls_for("kit", IndexOptions(index="http://lock.test")).all == ()


def test_a_broken_file_is_named_but_not_quoted(configure):
    configure({"user/pip/pip.conf": "index-url = http://ann:secret@index.test"})
    with pytest.raises(InputError, match=r"pip\.conf: not a valid") as raised:
        read_settings()
    assert "secret" not in str(raised.value)


def test_a_variable_may_name_an_index_of_a_file(configure, monkeypatch):
    configure({"pyproject.toml": OWN + "explicit = true"})
    monkeypatch.setenv("UV_DEFAULT_INDEX", "own")
    assert read_settings().urls.all == ("http://own.test",)


def test_a_source_that_ends_in_html_is_one_page(configure):
    page = "http://own.test/links.html"
    assert read_settings().project_url("kit", page) == page

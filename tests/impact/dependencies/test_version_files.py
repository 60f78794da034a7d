import pytest

from sigmart_impact.dependencies.copies import read_changes_since
from sigmart_impact.dependencies.providers import find_providers, top_modules
from sigmart_impact.dependencies.version_files import find_dependencies, project_folders
from sigmart_impact.upgrades.version_changes import compare_versions
from sigmart_warehouse.core.errors import SigmartError
from tests.sigmart.maintainers.repositories import commit, git
from tests.support import write_files

UV_LOCK = """version = 1
requires-python = ">=3.11"
[[package]]
name = "kit"
version = "1.2"
source = {registry = "https://pypi.org/simple"}
"""
INSTALLED = {
    ".venv/pyvenv.cfg": "",
    ".venv/lib/python3.12/site-packages/Kit-1.5.dist-info/METADATA": "Name: Kit\nVersion: 1.5\n",
}


def poetry(constraint):
    return {"pyproject.toml": f"[tool.poetry.dependencies]\nkit = {constraint}"}


def conda(entry):
    return {"environment.yml": f"dependencies:\n  - {entry}\n"}


def wanted(folder):
    found = find_dependencies(project_folders([str(folder)], [])).by_name["kit"][0]
    return found.pin.version if found.pin else set(map(str, found.allowed.specifier))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"uv.lock": UV_LOCK, "requirements.txt": "kit==1.0", **INSTALLED}, "1.2"),
        ({"requirements/base.txt": "Kit==1.0", **INSTALLED}, "1.0"),
        ({"requirements.txt": "kit>=1", **INSTALLED}, "1.5"),
        ({"pyproject.toml": "[project]\ndependencies = [\"kit[all]==1.1; os_name=='nt'\"]"}, "1.1"),
        ({"pyproject.toml": '[dependency-groups]\ndev = [{a = 1}, "kit<2"]'}, {"<2"}),
        (poetry('"^1.3"'), {">=1.3", "<2"}),
        (poetry('{version = "^0.3.1"}'), {">=0.3.1", "<0.4"}),
        (poetry('"~1.3.2"'), {">=1.3.2", "<1.4"}),
        (poetry('"1.3.2"'), "1.3.2"),
        (poetry('"*"'), set()),
        (conda("conda-forge::kit=1.3.2=py39h_0"), "1.3.2"),
        (conda("kit=1.10"), {"==1.10.*"}),
        (conda("kit 1.3.*"), {"==1.3.*"}),
        (conda("kit >=1.3,<2"), {">=1.3", "<2"}),
        (conda("pip: [-e ., kit==1.4]"), "1.4"),
        ({"setup.cfg": "[options]\ninstall_requires =\n  kit~=1.3  # why\n"}, {"~=1.3"}),
        ({"setup.py": "A = ['kit<2']\nsetup(install_requires=A + read())"}, {"<2"}),
    ],
)
def test_the_release_in_use(tmp_path, files, expected):
    assert wanted(write_files(tmp_path, files)) == expected


def test_a_private_poetry_source_is_asked_only_through_its_lock(tmp_path):
    write_files(tmp_path, poetry('{version = "1.3.2", source = "ours"}'))
    [unlocked] = find_dependencies([tmp_path]).by_name["kit"]
    assert (unlocked.pin, unlocked.allowed) == (None, None)
    lock = (
        '[[package]]\nname = "kit"\nversion = "1.3.2"\n[package.source]\ntype = "legacy"\n'
        'url = "https://ours.example/simple"\n[metadata]\ncontent-hash = "0"'
    )
    write_files(tmp_path, {"poetry.lock": lock})
    [locked] = find_dependencies([tmp_path]).by_name["kit"]
    assert locked.pin.index_options.index == "https://ours.example/simple"


def test_a_subfolder_uses_the_files_of_its_project(tmp_path):
    files = {
        ".git/HEAD": "",
        "uv.lock": UV_LOCK,
        "app/requirements.in": "kit>=1.3",
        "app/src/a.py": "",
    }
    assert wanted(write_files(tmp_path, files) / "app" / "src") == "1.2"


def test_an_active_environment_counts_only_within_the_declared_range(tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(write_files(tmp_path / "other", INSTALLED) / ".venv"))
    assert wanted(write_files(tmp_path / "a", {"requirements.txt": "kit<2"})) == "1.5"
    assert wanted(write_files(tmp_path / "b", {"requirements.txt": "kit<1"})) == {"<1"}


@pytest.mark.parametrize(
    "files",
    [{"pyproject.toml": "[a"}, {"pyproject.toml": "project = 1"}, {"environment.yml": "a: [\n"}],
)
def test_a_malformed_file_is_named(tmp_path, files):
    [error] = find_dependencies([write_files(tmp_path, files)]).errors
    assert next(iter(files)) in error


def test_only_plausible_providers_are_downloaded(tmp_path):
    wheels = {
        "cloud-auth": ["cloud/auth/__init__.py"],
        "cloud-store": ["cloud/store/__init__.py"],
        "pykit": ["kit/__init__.py", "kit/core.py"],
        "huge": ["huge.cpython-312-darwin.so"],
    }
    write_files(tmp_path, {"requirements.txt": "".join(f"{name}==1\n" for name in wheels)})
    listed = []

    def list_modules(name):
        listed.append(name)
        return top_modules(wheels[name])

    imports = {"cloud.auth.login", "kit.core", "ours"}
    found = find_providers(imports, {"ours"}, find_dependencies([tmp_path]), list_modules)
    assert found == {"cloud-auth": {"cloud.auth.login"}, "pykit": {"kit.core"}}
    assert "huge" not in listed


def test_a_git_ref_is_read_with_its_includes_and_no_folder_hides_a_bump(tmp_path):
    files = {"requirements.txt": "kit==2", "job/requirements.txt": "-r ../pins.txt"}
    git(tmp_path, "init")
    commit(tmp_path, {**files, "pins.txt": "kit==1", "docker/requirements.txt": "saw==1"}, "a")
    write_files(tmp_path, {"pins.txt": "kit==2", "docker/requirements.txt": "saw==3"})
    sides = read_changes_since("HEAD", [tmp_path, tmp_path / "job"], lambda path: True)
    assert [
        (str(old), str(new), folder.name) for old, new, folder in compare_versions(*sides[:2]).bumps
    ] == [("kit==1", "kit==2", "job"), ("saw==1", "saw==3", "docker")]
    with pytest.raises(SigmartError, match="git knows no --help"):
        read_changes_since("--help", [tmp_path], lambda path: True)

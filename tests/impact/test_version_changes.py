"""Which releases are compared for which files, and what makes a check incomplete."""

from functools import partial

import pytest

import sigmart
from sigmart_impact.dependencies.version_files import find_dependencies, project_folders
from sigmart_impact.upgrades.version_changes import compare_versions
from sigmart_pipelines.sources.pins import PinFile
from tests.sigmart.maintainers.repositories import commit, git
from tests.support import write_files, write_wheel

TOOLS = "def saw(): ...\n"
RELEASES = {
    "1.0": {"kit/__init__.py": "def gone(): ...\ndef cut(n=1): ..."},
    "2.0": {"kit/__init__.py": "def cut(n=2): ..."},
    "3.0": {"kit/__init__.py": "from kit.tools import *\ndef cut(n=2): ...", "kit/tools.py": TOOLS},
    "3.1": {"kit/__init__.py": "from kit.tools import *\ndef cut(n=2): ...", "kit/tools.py": TOOLS},
}
BROKEN = {
    "1.0": {"bent/__init__.py": "", "bent/tools.py": TOOLS, "bent/other.py": TOOLS},
    "2.0": {"bent/__init__.py": "", "bent/tools.py": "def saw(a)", "bent/other.py": TOOLS},
    "3.0": {
        "bent/__init__.py": "",
        "bent/_new.py": "def (",
        "bent/other.py": "from ._new import *",
    },
}
CODE = "import kit\nkit.gone()\nkit.cut()\n"
GATE = ("--fail-on", "breaking")


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kits")
    for name, releases in (("kit", RELEASES), ("bent", BROKEN)):
        for version, files in releases.items():
            write_wheel(folder / "wheels", name, version, files)
    sigmart.run(folder / "wheels", home=folder / "home")
    return folder


@pytest.fixture
def check(cli, loaded, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", str(loaded / "wheels"))
    git(tmp_path, "init", "-b", "main")
    return partial(cli, "impact", home=loaded / "home")


def places(outcome):
    return [(row["file"], row["line"]) for row in outcome.json()]


def uv_lock(*versions):
    package = '[[package]]\nname = "kit"\nversion = "{}"\nresolution-markers = ["os_name == {}"]\n'
    source = 'source = {registry = "https://pypi.org/simple"}\n'
    packages = (package.format(version, n) + source for n, version in enumerate(versions))
    return 'version = 1\nrequires-python = ">=3.9"\n' + "".join(packages)


@pytest.mark.parametrize(
    ("old", "new", "compared"),
    [
        (["1.0", "3.0"], ["2.0", "3.1"], ["1.0 to 2.0", "3.0 to 3.1"]),
        (["1.0", "3.0"], ["3.1", "3.0"], ["1.0 to 3.1"]),
        (["2.0", "1.0"], ["2.0"], ["1.0 to 2.0"]),
        (["1.0"], ["2.0", "3.0"], ["1.0 to 2.0", "1.0 to 3.0"]),
    ],
)
def test_each_marker_has_its_own_pair(check, tmp_path, old, new, compared):
    write_files(tmp_path, {"a.py": CODE, "old": uv_lock(*old), "new": uv_lock(*new)})
    status, out, err = check("--lock", "old", "new", *GATE)
    verdicts = out.partition("\n\n")[0].splitlines()
    assert [line.partition(":")[0].removeprefix("kit ") for line in verdicts] == compared
    assert all("2 lines need" in line for line in verdicts if "kit 1.0" in line)
    assert (status, "1 breaking, 1 silent." in err) == (1, True)


def test_a_line_that_runs_with_two_releases_is_not_edited(check, tmp_path):
    pins = 'kit==1.0; os_name == "nt"\nkit==3.0; os_name != "nt"'
    write_files(tmp_path, {"a.py": CODE, "requirements.txt": pins})
    out = check("--fix").out
    assert "kit 1.0 to 3.1: 2 lines need attention.\nkit 3.0 to 3.1: no affected line found" in out
    assert (tmp_path / "a.py").read_text() == CODE


def test_each_service_is_checked_against_its_own_releases(check, tmp_path):
    pins = {"a/requirements.txt": "kit==1.0", "b/requirements.txt": "kit==2.0"}
    code = dict.fromkeys(["a/a.py", "b/b.py", "c/c.py"], CODE)
    commit(tmp_path, {**code, **pins, "c/requirements.txt": "kit==1.0"}, "one")
    assert {file for file, _ in places(check("--format", "json"))} == {"a/a.py", "c/c.py"}
    write_files(
        tmp_path, {"a/requirements.txt": "kit==2.0", "b/requirements.txt": "kit==2.0\nx==1"}
    )
    assert places(check("--base", "main", "--format", "json")) == [("a/a.py", 2), ("a/a.py", 3)]


def test_a_bump_is_found_when_the_project_changes_its_tool(check, tmp_path):
    commit(tmp_path, {"a.py": CODE, "requirements.txt": "kit==1.0"}, "one")
    (tmp_path / "requirements.txt").unlink()
    write_files(tmp_path, {"uv.lock": uv_lock("2.0")})
    assert len(check("--base", "main", "--format", "json").json()) == 2


def test_base_is_where_the_branch_began_and_a_hook_gets_the_pushed_range(
    check, tmp_path, monkeypatch
):
    commit(tmp_path, {"src/a.py": CODE, "requirements.txt": "kit==1.0"}, "one")
    commit(tmp_path, {"requirements.txt": "kit==2.0"}, "two")
    git(tmp_path, "checkout", "one")
    assert check("--base", "main", *GATE) == (0, "", "No library changes its version.\n")

    git(tmp_path, "checkout", "main")
    hook = {"PRE_COMMIT_FROM_REF": "one", "PRE_COMMIT_TO_REF": "two", "GIT_DIR": f"{tmp_path}/.git"}
    for name, value in hook.items():
        monkeypatch.setenv(name, value)
    status, out, _ = check("src", "--base", "HEAD", *GATE)
    assert (status, "kit.gone is gone" in out) == (1, True)


@pytest.mark.parametrize(
    ("before", "after", "named"),
    [
        ({"pixi.lock": "a"}, {"pixi.lock": "b"}, "pixi.lock: it has changed"),
        ({"uv.lock": uv_lock("3.0")}, {"uv.lock": "[[package]]\n<<<"}, "uv.lock: not a readable"),
        ({"b.py": "import kit\n("}, {"requirements.txt": "kit==3.1"}, "b.py: line 2"),
        (
            {"dev-requirements.txt": "saw @ git+https://git.test/saw@1", "b.py": "import saw"},
            {"dev-requirements.txt": "saw @ git+https://git.test/saw@2"},
            "saw: it comes from a folder, repository or URL, which has changed",
        ),
    ],
)
def test_a_change_that_is_not_read_fails_the_check(check, tmp_path, before, after, named):
    commit(tmp_path, {"a.py": "import kit", "requirements.txt": "kit==3.0", **before}, "one")
    assert check("--base", "main", *GATE).status == 0
    write_files(tmp_path, after)
    status, _, err = check("--base", "main", *GATE)
    assert (status != 0, f"not checked: {named}" in err) == (True, True)
    assert check("--base", "main", *GATE, "--allow-incomplete").status == 0


@pytest.mark.parametrize(
    ("old", "new", "code", "module"),
    [
        ("1.0", "2.0", "from bent.tools import saw", "bent.tools"),
        ("2.0", "1.0", "import bent\nbent.tools.saw(1)", "bent.tools"),
        ("1.0", "3.0", "from bent.other import saw", "bent._new"),
        ("1.0", "2.0", "from bent.other import saw", None),
    ],
)
def test_an_unread_module_fails_the_check_if_the_code_reaches_it(
    check, tmp_path, old, new, code, module
):
    write_files(tmp_path, {"a.py": code})
    status, out, err = check("--upgrade", "bent", old, new, *GATE)
    assert (status, f"not checked: {module} " in err) == (int(bool(module)), bool(module))
    assert ("could not be read" in out) == bool(module)


def test_an_unknown_import_fails_the_check_unless_it_is_optional(check, tmp_path):
    code = "import kit\ntry:\n    import stray\nexcept ImportError:\n    pass\n"
    write_files(tmp_path, {"a.py": code, "requirements.txt": "kit==3.0"})
    status, out, err = check(*GATE)
    assert (status, "stray: not checked" in out, "safe" in out + err) == (0, True, False)
    assert "Not checked: changes of behaviour" in err
    write_files(tmp_path, {"b.py": "import stray"})
    assert (check(*GATE).status, check(*GATE, "--exclude", "stray").status) == (1, 0)


PROJECT = '[project]\nname = "app"\ndependencies = ["kit==3.0", "ours==1.0"]\n'
MEMBER = {"libs/x/pyproject.toml": '[project]\nname = "Ours"', "libs/x/src/helpers/__init__.py": ""}


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": PROJECT.replace("app", "ours")},
        {"pyproject.toml": PROJECT + "[tool.uv.sources]\nours = {workspace = true}"},
        {"pyproject.toml": PROJECT + '[tool.uv.sources]\nours = [{git = "https://git.test"}]'},
        {"pyproject.toml": PROJECT + '[tool.uv.sources]\nours = {path = "libs/x"}', **MEMBER},
        {"pyproject.toml": PROJECT + '[tool.uv.workspace]\nmembers = ["libs/*"]', **MEMBER},
        {"pyproject.toml": PROJECT, "requirements.txt": "-e ./libs/x", **MEMBER},
        {"pyproject.toml": '[tool.poetry.dependencies]\nours = {git = "a", version = "1"}'},
        {"setup.py": 'N = "ours"\nsetup(name=N, extras_require={"all": ["ours[a]"]})'},
        {"setup.cfg": "[metadata]\nname = ours", "requirements.txt": "ours==1.0"},
    ],
)
def test_a_private_name_is_never_asked_of_an_index(tmp_path, files):
    found = find_dependencies(project_folders([str(write_files(tmp_path, files))], []))
    assert found.errors == []
    assert not any(entry.pin or entry.allowed for entry in found.by_name.get("ours", []))


def test_a_workspace_member_is_the_projects_own_code(check, tmp_path):
    project = PROJECT + '[tool.uv.workspace]\nmembers = ["libs/*"]'
    commit(
        tmp_path, {"pyproject.toml": project, "src/a.py": "import kit, helpers", **MEMBER}, "one"
    )
    assert check("src", *GATE)[:2] == (
        0,
        "kit 3.0 to 3.1: no affected line found (1 use checked).\n\n",
    )
    write_files(tmp_path, {"pyproject.toml": project.replace("1.0", "1.1")})
    assert check("src", "--base", "main", *GATE)[:2] == (
        0,
        "ours: not compared: it is part of this project.\n\n",
    )


@pytest.mark.parametrize(
    ("files", "latest"),
    [
        ({}, "3.1"),
        ({".python-version": "3.9\n"}, "2.0"),
        ({".venv/pyvenv.cfg": "home = /usr\nversion_info = 3.9.0\n"}, "1.0"),
        ({"pyproject.toml": '[project]\nrequires-python = ">=3.9,<3.12"'}, "2.0"),
        ({"pyproject.toml": '[project]\nrequires-python = ">=3.9"'}, "3.1"),
        ({"environment.yml": "dependencies: [python=3.10]"}, "2.0"),
    ],
)
def test_the_latest_release_is_one_for_the_projects_python(
    check, loaded, tmp_path, monkeypatch, files, latest
):
    link = '<a href="{}" data-requires-python="&gt;={}">kit</a>'
    page = "".join(
        link.format((loaded / f"wheels/kit-{version}-py3-none-any.whl").as_uri(), python)
        for version, python in (("1.0", "3.8"), ("2.0", "3.9.2"), ("3.0", "3.12"), ("3.1", "3.12"))
    )
    pins = f"--index-url {(tmp_path / 'index').as_uri()}\nkit==1.0"
    write_files(
        tmp_path, {"a.py": CODE, "requirements.txt": pins, "index/kit/index.html": page, **files}
    )
    monkeypatch.delenv("PIP_NO_INDEX")
    _, out, err = check()  # the folder of wheels lists the same releases without a requirement
    assert out.partition(":")[0].endswith(f" {latest}")
    assert ("kit==3.1 does not support the project's Python" in err) == (latest != "3.1")


def test_a_new_range_of_python_is_a_bump_of_its_oldest_version(tmp_path):
    path = tmp_path / "pyproject.toml"
    old, new = ({path: PinFile(unpinned={"python": f"python>=3.{n},<4"})} for n in (10, 11))
    changes = compare_versions(old, new)
    assert [(bump.old.version, bump.new.version) for bump in changes.bumps] == [("3.10", "3.11")]
    assert changes.unpinned == {}

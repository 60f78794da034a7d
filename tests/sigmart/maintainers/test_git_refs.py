"""The maintainer's checks on git refs: places, causes, the bump, and the accepted file."""

import subprocess
import tomllib
import zipfile

import pytest

import sigmart
from sigmart_pipelines.sources.git import Repository, archive_code
from sigmart_warehouse.analysis.release_advice import next_version
from sigmart_warehouse.core.errors import SigmartError
from tests.sigmart.maintainers.repositories import commit, create_shop, git
from tests.support import SIGMART, write_files

DIFF = ("diff", "shop", "git:v1.2.0", "git:v1.3.0")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return create_shop(tmp_path_factory.mktemp("shop")), tmp_path_factory.mktemp("home")


@pytest.fixture
def run(cli, shared, monkeypatch):
    monkeypatch.chdir(shared[0])
    return lambda *arguments: cli(*arguments, home=shared[1])


def archived(repository, ref, folder=""):
    path = archive_code(Repository(repository, "git"), ref, folder, repository.parent / "cache")
    with zipfile.ZipFile(path) as archive:
        return {name.partition("/")[2]: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("has_history", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_dagster_starts_only_if_it_has_a_history_to_keep(shared, home, has_history):
    (home / "dagster" if has_history else home).mkdir(parents=True)
    command = [SIGMART[0], "-X", "importtime", *SIGMART[1:], "--home", home, *DIFF]
    result = subprocess.run(command, cwd=shared[0], capture_output=True, text=True)
    assert "shop.refund" in result.stdout
    assert (" dagster\n" in result.stderr) == has_history
    assert not list(home.glob(".tmp-*"))


def test_each_row_has_its_place_and_says_whether_it_was_deprecated(run, shared):
    found = sigmart.diff(*DIFF[1:], all=True, home=shared[1])
    rows = found.select("name", "param", "file", "line", "was_deprecated", "bump").rows()
    init = "shop/__init__.py"
    assert set(rows) == {
        ("shop.RATE", None, init, 2, False, "major"),
        ("shop.void", None, init, 4, True, "major"),
        ("shop.refund", None, init, 6, False, "major"),
        ("shop.fast.go", None, "shop/fast.pyi", 1, None, "major"),
        ("shop.add", "b", init, 1, False, "major"),
        ("shop.cut", "c", init, 2, False, "major"),
        ("shop.mix", "d", init, 3, False, "major"),
        ("shop.pay", "tip", init, 4, None, "major"),
        ("shop.bill", "fax", init, 5, True, "major"),
        ("shop.bill", "cc", init, 5, False, "major"),
        ("shop.Till", None, init, 6, None, "minor"),
    }


def test_the_table_groups_causes_and_the_summary_names_the_version(run):
    outcome = run(*DIFF)
    [grouped] = [line for line in outcome.out.splitlines() if "param_kind_changed" in line]
    assert "shop.add, shop.cut, shop.mix; 3 not deprecated first" in grouped
    assert "src/shop/__init__.py:4" in outcome.out
    assert "Comparing shop (git:v1.2.0) with shop (git:v1.3.0)" in outcome.err
    assert "Removals: 2 deprecated in git:v1.2.0, 6 not, 1 unknown." in outcome.err
    assert "After 1.2.0, that is 2.0.0. 1.3.0 is too low." in outcome.err
    assert run(*DIFF, "--no-group").out.count("param_kind_changed") == 3


@pytest.mark.parametrize(
    ("version", "bump", "expected"),
    [
        ("1.2.3", "minor", "1.3.0"),
        ("1.2", "patch", "1.2.1"),
        ("0.9.2", "major", "0.10.0"),
        ("0.9.2", "minor", "0.9.3"),
        ("2.0rc1", "major", None),
        ("2024.10.0", "major", None),
    ],
)
def test_next_version(version, bump, expected):
    assert next_version(version, bump) == expected


@pytest.mark.parametrize(
    "text",
    [
        '# Mine.\n[[accept]]\nname = "shop.pay"  # why\nreason = "Agreed."',
        '# Mine.\r\naccept = [\r\n  {name = "shop.pay", reason = "Agreed."},  # why\r\n]\r\n',
    ],
)
def test_updating_the_accepted_file_keeps_what_it_has(run, tmp_path, text):
    (path := tmp_path / "accepted.toml").write_bytes(text.encode())
    options = ("--accepted", path, "--fail-on", "silent")
    assert run(*DIFF, *options, "--update-accepted", "--reason", 'See "2.0".').status == 0
    written = path.read_bytes().decode()
    reasons = [entry["reason"] for entry in tomllib.loads(written)["accept"]]
    assert reasons == ["Agreed.", *['See "2.0".'] * 9]
    assert "# Mine." in written and "# why" in written
    again = run(*DIFF, *options, "--update-accepted")
    assert (again.status, again.out, path.read_bytes().decode()) == (0, "", written)
    assert "0 added, 10 kept" in again.err


def test_audit_takes_a_ref_and_creates_the_accepted_file(run, tmp_path):
    path = tmp_path / "new.toml"
    audit = ("audit", "shop", "git:v1.3.0")
    assert "src/shop/__init__.py:7" in run(*audit).out
    assert run(*audit, "--accepted", path, "--update-accepted", "--fail-on", "info").status == 0
    [entry] = tomllib.loads(path.read_text())["accept"]
    assert list(entry.values())[:3] == ["shop.Till", "mutable_default", "coins"]
    assert entry["severity"] == "info"


def test_an_unreadable_checkout_is_refused_with_the_file_and_line(cli, tmp_path):
    write_files(tmp_path, {"shop/__init__.py": "def ("})
    outcome = cli("audit", "shop", tmp_path / "shop")
    assert outcome.status == 2
    assert "__init__.py: the file was skipped because it does not parse at line 1" in outcome.err


def test_a_folder_is_named_as_given_although_a_git_ref_has_the_same_code(run, shared):
    run("audit", "shop", "git:HEAD")
    assert f"shop (source, {shared[0]}" in run("audit", "shop", ".").err


def test_impact_writes_the_accepted_file(cli, tmp_path):
    for version, code in (("1", "def cut(): ...\ndef saw(): ..."), ("2", "")):
        folder = write_files(tmp_path / version, {"kit/__init__.py": code})
        cli("run", folder / "kit", "--version", version)
    write_files(tmp_path, {"app.py": "import kit\nkit.cut()\nkit.cut()"})
    check = ["impact", "app.py", "--upgrade", "kit", "1", "2", "--fail-on", "breaking"]
    assert cli(*check, "--accepted", "ok.toml", "--update-accepted").status == 0
    [entry] = tomllib.loads((tmp_path / "ok.toml").read_text())["accept"]
    assert (entry["name"], entry["change"]) == ("kit.cut", "name_removed")
    write_files(tmp_path, {"app.py": "import kit\nkit.saw()"})
    assert cli(*check, "--accepted", "ok.toml").status == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("git:v9 .", "git knows no v9"),
        ("git:--help .", "The newest tags are v1."),
        ("git: .", "names no ref. Write it like git:v1.2 or git:HEAD. If `git describe`"),
        ("git:HEAD . --accepted none.toml", "create the file with --update-accepted"),
        ("git:HEAD:docs .", "contains no Python code"),
        ("git:HEAD . --update-accepted", "needs --accepted"),
    ],
)
def test_bad_arguments(run, arguments, message):
    outcome = run("diff", "shop", *arguments.split())
    assert (outcome.status, message in outcome.err) == (2, True)


def test_a_mistyped_side_fails_before_anything_is_loaded(cli, tmp_path, home):
    write_files(tmp_path, {"shop/__init__.py": "def pay(): ..."})
    outcome = cli("diff", "shop", "main", tmp_path / "shop")
    assert (outcome.status, "not a version" in outcome.err, home.exists()) == (2, True, False)


def test_a_wrong_library_name_gets_advice_for_this_command(run):
    outcome = run("audit", "shob", ".")
    assert "no library named shob. Give the name by which it is imported" in outcome.err


@pytest.mark.slow
def test_an_edited_checkout_does_not_replace_the_commit_that_it_equalled(cli, tmp_path):
    create_shop(tmp_path)
    assert cli("audit", "shop", ".").status == 0
    write_files(tmp_path, {"src/shop/fast.pyi": "def run(): ..."})
    outcome = cli("diff", "shop", "git:HEAD", ".", "--all", "--format", "json")
    assert [row["name"] for row in outcome.json()] == ["shop.fast.run"]
    assert "needed: minor" in outcome.err


def test_a_shallow_clone_is_told_to_fetch(shared, tmp_path):
    git(tmp_path, "clone", "--depth=1", shared[0].as_uri(), "clone")
    with pytest.raises(SigmartError, match="fetch-depth: 0"):
        archived(tmp_path / "clone", "v1.2.0")


def test_reading_a_ref_changes_nothing_and_runs_no_filter_or_hook(tmp_path):
    repository = create_shop(tmp_path / "shop")
    (repository / "src/shop/link.py").symlink_to("__init__.py")
    commit(repository, {".gitattributes": "*.py filter=mark export-ignore"}, "linked")
    mark = f"touch {tmp_path / 'ran'}"
    write_files(repository, {".git/hooks/post-checkout": f"#!/bin/sh\n{mark}"})
    (repository / ".git/hooks/post-checkout").chmod(0o755)
    for key in ("filter.mark.smudge", "filter.mark.clean", "core.fsmonitor"):
        git(repository, "config", key, mark)
    write_files(repository, {"src/shop/__init__.py": "edited = True"})

    def state():
        return {path: path.read_bytes() for path in repository.rglob("*") if path.is_file()}

    before = state()
    files = archived(repository, "HEAD", "src")
    assert "class Till" in files["src/shop/__init__.py"] == files["src/shop/link.py"]
    assert state() == before
    assert not (tmp_path / "ran").exists()


def test_a_branch_is_read_again_when_it_moves_with_its_submodules(tmp_path):
    repository, inner = create_shop(tmp_path / "shop"), create_shop(tmp_path / "inner")
    assert "src/shop/sub/pyproject.toml" not in archived(repository, "main")
    git(repository, "-c", "protocol.file.allow=always", "submodule", "add", inner, "src/shop/sub")
    commit(repository, {}, "nested")
    assert "src/shop/sub/pyproject.toml" in archived(repository, "main")

"""`--diff` and `--fix`."""

import json
import subprocess
import sys

import pytest

from sigmart.api.impact import assess
from sigmart_warehouse.core.home import Home
from tests.impact.releases import MILL
from tests.sigmart.maintainers.repositories import commit, git
from tests.support import write_files

UPGRADE = ("mill", "1.0", "2.0")
BEFORE = """\
import mill
from mill.tools import weigh  # the scales

print(mill.grind("rye"), mill.label("é", colour="blue"))
print(mill.blend(1, 2, (0.25), False))
print(mill.grind(
    "oats",  # a comment, with a ) in it
))
print(weigh(1), mill.legacy.weigh(2, unit="g"))
"""
AFTER = """\
import mill
from mill import weigh  # the scales

print(mill.grind("rye", passes=1), mill.label("é", color="blue"))
print(mill.blend(1, 2, ratio=(0.25), dry=False))
print(mill.grind(
    "oats",  # a comment, with a ) in it
    passes=1,
))
print(weigh(1), mill.weigh(2, unit="g"))
"""
UNCERTAIN = """\
import mill
mill.wait(seconds=2)
mill.soak("rye")
mill.grind(*arguments)
mill.crush("rye")
mill.strike("+")
mill.feed()
mill.outline()
mill.stack()
mill.parts.Hopper(is_covered=False)
mill.grind("rye")  # sigmart: ignore
"""
SAVED = {
    "windows.py": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "latin.py": lambda text: f"# coding: latin-1\n{text}".encode("latin-1"),
    "notebook.ipynb": lambda text: json.dumps(
        {"cells": [{"cell_type": "code", "source": f"%time 1\n{text}".splitlines(True)}]}, indent=1
    ).encode(),
    "plain.py": str.encode,
}


def fix(home, folder):
    plan = assess(Home(home), [folder], UPGRADE, None, []).plan_fixes([folder])
    plan.write()
    return plan


def run(program, version):
    command = [sys.executable, "-B", "-c", program]
    return subprocess.run(command, cwd=MILL / version, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def fixed(mill_home, tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("fixed"), {"uncertain.py": UNCERTAIN})
    for name, save in SAVED.items():
        (folder / name).write_bytes(save(BEFORE))
    (folder / "plain.py").chmod(0o755)
    return folder, fix(mill_home, folder)


@pytest.mark.parametrize("name", SAVED)
def test_only_the_edits_change_in_a_file(fixed, name):
    assert (fixed[0] / name).read_bytes() == SAVED[name](AFTER)


def test_the_fixed_program_gives_the_old_results(fixed):
    assert run((fixed[0] / "plain.py").read_text("utf-8"), "2.0") == run(BEFORE, "1.0")
    assert (fixed[0] / "plain.py").stat().st_mode & 0o777 == 0o755


def test_what_is_uncertain_is_left_with_a_reason(fixed):
    folder, plan = fixed
    assert (folder / "uncertain.py").read_text() == UNCERTAIN
    assert len(plan.refusals) == 7
    assert any("milliseconds may not mean the same" in text for text in plan.refusals.values())


def test_a_second_run_changes_nothing(fixed, mill_home):
    assert fix(mill_home, fixed[0]).changes == []


def test_a_file_that_changed_after_the_scan_is_not_overwritten(mill_home, tmp_path):
    write_files(tmp_path, {"a.py": BEFORE})
    plan = assess(Home(mill_home), [tmp_path], UPGRADE, None, []).plan_fixes([tmp_path])
    write_files(tmp_path, {"a.py": "edited = True\n"})
    plan.write()
    assert (plan.fixed, (tmp_path / "a.py").read_text()) == (set(), "edited = True\n")


def test_the_patch_stands_alone_and_applies(cli, mill_home, tmp_path):
    write_files(tmp_path, {"my app/a.py": BEFORE, "b.py": UNCERTAIN})
    status, out, err = cli("impact", ".", "--upgrade", *UPGRADE, "--diff", home=mill_home)
    assert (status, (tmp_path / "my app/a.py").read_text()) == (0, BEFORE)
    assert "The patch fixes 6 findings in 1 file. Left for you: 7." in err
    subprocess.run(["git", "apply"], input=out.encode(), check=True)
    assert (tmp_path / "my app/a.py").read_text() == AFTER


def test_nothing_is_lost_without_a_notice(cli, mill_home, tmp_path):
    git(tmp_path, "init")
    commit(tmp_path, dict.fromkeys(["clean.py", "edited.py", "linked.py"], BEFORE), "a")
    write_files(tmp_path, dict.fromkeys(["edited.py", "new.py"], f"{BEFORE}# more\n"))
    (tmp_path / "other-name").hardlink_to(tmp_path / "linked.py")
    _, out, err = cli("impact", "--upgrade", *UPGRADE, "--fix", home=mill_home)
    assert [line.split()[1] for line in err.splitlines() if "git" in line] == [
        "edited.py",
        "new.py",
    ]
    assert (tmp_path / "edited.py").read_text() == f"{AFTER}# more\n"
    assert (tmp_path / "linked.py").samefile(tmp_path / "other-name")
    assert "Not fixed: the file has a hard link" in out


def test_a_file_in_newer_syntax_is_edited_only_where_positions_are_certain(mill_home, tmp_path):
    code = "import mill\ntype X = int\nmill.grind(1{})\nprint(mill.grind(2), [*x for x in X])\n"
    write_files(tmp_path, {"a.py": code.format("")})
    assert len(fix(mill_home, tmp_path).refusals) == 1
    assert (tmp_path / "a.py").read_text() == code.format(", passes=1")

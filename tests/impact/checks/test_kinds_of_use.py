import re

import pytest

from sigmart import impact
from tests.impact.releases import MILL

EXPECTED = re.compile(r"# (breaking|likely|silent|info) (\w+)$")
UPGRADE = ("mill", "1.0", "2.0")


@pytest.fixture(scope="module")
def findings(mill_home):
    return impact(MILL / "uses.py", upgrade=UPGRADE, all=True, home=mill_home).to_dicts()


def test_exactly_the_marked_lines_are_found(findings):
    lines = enumerate((MILL / "uses.py").read_text().splitlines(), 1)
    expected = [(n, *mark.groups()) for n, line in lines if (mark := EXPECTED.search(line))]
    found = [
        (row["line"], "likely" if row["is_likely"] else row["severity"], row["change"])
        for row in findings
    ]
    assert sorted(found) == expected


def test_an_old_default_that_is_no_longer_accepted_is_not_advised(findings):
    assert [row["keep"] for row in findings if row["name"] == "mill.sieve"] == [None]


def test_a_removal_names_the_replacement_from_the_old_notice(findings):
    [found] = [row for row in findings if row["code"].startswith("mill.crush(1)  # breaking")]
    assert found["message"] == "mill.crush is gone. Use grind instead."


def test_the_report_has_one_entry_per_call_and_likely_breaks_above_defaults(
    cli, mill_home, tmp_path
):
    code = "import mill\nmill.grind(1)\nmill.tag('a', pattern='x')\n"
    code += "mill.blend(1, 2, 3, dry=mill.dust())\n"
    (tmp_path / "a.py").write_text(code + "mill.crush(1).x.y()\n")
    _, out, err = cli("impact", "a.py", "--upgrade", *UPGRADE, home=mill_home)
    assert re.findall(r"^(\w+):", out, re.M) == ["breaking", "breaking", "likely", "silent"]
    assert "Not certain: **kwargs may accept it" in out
    assert "2 breaking, 1 likely to break, 1 silent." in err


@pytest.mark.parametrize(("level", "status"), [("breaking", 0), ("likely", 1)])
def test_a_likely_break_fails_only_if_asked_for(cli, mill_home, tmp_path, level, status):
    (tmp_path / "a.py").write_text("import mill\nmill.tag('a', pattern='x')\n")
    options = ("--upgrade", *UPGRADE, "--fail-on", level)
    assert cli("impact", "a.py", *options, home=mill_home).status == status


def test_unresolved_calls_can_be_listed(cli, mill_home, tmp_path):
    (tmp_path / "a.py").write_text("import mill\ndef f(thing):\n    thing.pour(mill.dust())\n")
    options = ("--upgrade", *UPGRADE, "--unresolved", "--format", "json")
    rows = cli("impact", "a.py", *options, home=mill_home).json()
    assert [(row["line"], row["callee"]) for row in rows] == [(3, "pour")]


def test_the_summary_is_appended_beside_another_format(cli, mill_home, tmp_path):
    (tmp_path / "a.py").write_text("import mill\nmill.crush(1)\n")
    (tmp_path / "summary.md").write_text("Earlier\n")
    command = ("impact", "a.py", "--upgrade", *UPGRADE, "--format")
    _, out, _ = cli(*command, "github", "--summary", "summary.md", home=mill_home)
    assert out.startswith("::error file=a.py")
    _, comment, _ = cli(*command, "markdown", home=mill_home)
    assert (tmp_path / "summary.md").read_text() == f"Earlier\n{comment}"
    _, _, err = cli(*command, "github", "--summary", "missing/summary.md", home=mill_home)
    assert "missing/summary.md: cannot be written" in err

"""Each file in audits/ is a library. A finding is expected wherever a comment says so, and nowhere
else."""

import re
from pathlib import Path

import pytest

import sigmart
from sigmart import audit
from sigmart_warehouse.analysis.audit import audit_rules
from tests.support import write_catalog, write_files, write_wheel

FIXTURES = {path.stem: path.read_text() for path in Path(__file__).with_name("audits").glob("*.py")}
ACCEPT = '[[accept]]\nname = "{}"\nrule = "override_default"\nreason = "on purpose"\n'
USUAL = {f"pipe.step{number}": {"pipe": None, "size": "1"} for number in range(9)}
SLIP = {"pipe": None, "size": "2"}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audits")
    write_files(folder, {f"{name}/__init__.py": text for name, text in FIXTURES.items()})
    # Two catalogs of one library. Each has a slip of its own, and both have that of `bend`.
    catalogs = [
        write_catalog(folder / f"{own}.json", {**USUAL, f"pipe.{own}": SLIP, "pipe.bend": SLIP})
        for own in ("cut", "weld")
    ]
    # Two distributions that share an import name.
    wheels = [
        write_wheel(folder, f"tap_{own}", "1.0", {f"tap/{own}.py": "def pour(cups=[]): ..."})
        for own in ("cold", "hot")
    ]
    sigmart.run(*(folder / name for name in FIXTURES), *catalogs, *wheels, home=folder / "home")
    return folder / "home"


@pytest.mark.parametrize("rule", audit_rules())
def test_a_rule_finds_what_is_expected_and_no_near_miss(audited, rule):
    expected = {
        (number if match[2] else None, *match.groups())  # only a callable has a line
        for number, line in enumerate(FIXTURES[rule].splitlines(), start=1)
        if (match := re.search(r"# expect: (\w+)(?: (\w+))?", line))
    }
    found = audit(rule, home=audited).select("line", "rule", "param").rows()
    assert expected
    assert sorted(found) == sorted(expected)
    assert {"why", "remedy"} <= audit_rules()[rule].fields.keys()


def test_findings_come_best_first_with_their_evidence(cli, audited):
    result = cli("audit", "override_default", "--format", "json", home=audited)
    assert [(row["severity"], row["name"], row["evidence"]) for row in result.json()] == [
        ("silent", "override_default.Disk.save", "False here, but True in _Store.save"),
        ("breaking", "override_default.Disk.load", "required here, but optional in _Store.load"),
    ]
    assert result.status == 0
    assert "2 findings" in result.err


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["--fail-on", "silent"], 1),
        (["--fail-on", "override_default"], 1),
        (["--fail-on", "mutable_default"], 0),
        (["--fail-on", "breaking", "--exclude", "*.Disk.load"], 0),
        (["--fail-on", "info", "--rule", "rival_name"], 0),
        (["--fail-on", "fatal"], 2),
        (["--rule", "typo"], 2),
    ],
)
def test_exit_status(cli, audited, options, status):
    assert cli("audit", "override_default", *options, home=audited).status == status


def test_accepted_findings_do_not_fail_and_stale_entries_are_named(cli, audited, tmp_path):
    path = tmp_path / "accepted.toml"
    path.write_text(ACCEPT.format("*.Disk.*") + ACCEPT.format("shop.gone"))
    result = cli("audit", "override_default", "--accepted", path, "--fail-on", "info", home=audited)
    assert result.status == 0
    assert "Disk" not in result.out
    assert "shop.gone" in result.err
    reasons = audit("override_default", accepted=path, home=audited)["accepted"]
    assert reasons.to_list() == ["on purpose"] * 2


def test_a_checkout_is_loaded_and_a_stub_is_ignored(cli, tmp_path):
    files = {"shop/__init__.py": "def pay(items=[]): ...", "shop/fast.pyi": "def go(steps=[]): ..."}
    checkout = write_files(tmp_path / "checkout", files)
    found = cli("audit", "shop", checkout, "--format", "json").json()
    assert [(row["name"], row["file"]) for row in found] == [("shop.pay", "shop/__init__.py")]


def test_what_is_unknown_in_a_catalog_is_not_a_finding(cli, tmp_path):
    """Its parameters may be keyword-only, and its [] may only describe compiled code."""
    callables = {f"shop.f{number}": {"source": None, "target": None} for number in range(10)}
    callables["shop.odd"] = {"target": None, "source": None, "items": "[]"}
    cli("run", write_catalog(tmp_path / "shop.json", callables))
    assert cli("sql", "FROM api WHERE value = '[]'", "--format", "json").json()
    result = cli("audit", "shop", "--format", "json")
    assert result.json() == []
    assert "A catalog has no annotations" in result.err


def test_the_analysis_agrees_with_the_command(audited):
    columns = ["rule", "name", "param", "evidence"]
    analysis = sigmart.sql("audit_findings", library="rival-name", home=audited)
    assert analysis.select(columns).equals(audit("rival_name", home=audited).select(columns))


def test_every_partial_dump_is_audited_and_a_shared_finding_is_listed_once(audited):
    names = audit("pipe", home=audited)["name"].to_list()
    assert sorted(names) == ["pipe.bend", "pipe.cut", "pipe.weld"]
    assert sigmart.sql("audit_findings", library="pipe", home=audited)["name"].to_list() == names


def test_the_analysis_audits_every_distribution_that_shares_the_name(audited):
    names = sigmart.sql("audit_findings", library="tap", home=audited)["name"]
    assert names.to_list() == ["tap.cold.pour", "tap.hot.pour"]


def test_an_entry_with_a_severity_accepts_nothing_worse(audited, tmp_path):
    (tmp_path / "ok.toml").write_text(ACCEPT.format("*") + 'severity = "silent"\n')
    found = audit("override_default", accepted=tmp_path / "ok.toml", home=audited)
    outcomes = {
        (severity, bool(reason)) for severity, reason in found["severity", "accepted"].rows()
    }
    assert outcomes - {("info", True)} == {("breaking", False), ("silent", True)}

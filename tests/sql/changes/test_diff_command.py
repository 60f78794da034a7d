import json

import duckdb
import pytest

import sigmart
from sigmart_warehouse.analysis.diff import changes_between
from sigmart_warehouse.core.home import Home
from tests.support import CORPUS, needs_corpus, rows, write_files, write_mypy_module

OLD = {
    "shop/__init__.py": "from .till import pay",
    "shop/till.py": "def pay(amount, tip=0): ...\ndef refund(amount): ...",
    "shop/beta.py": "def guess(n): ...",
}
NEW = {
    "shop/__init__.py": "from .till import pay",
    "shop/till.py": "def pay(amount, tip=5): ...\ndef refund(amount, why=''): ...",
    "shop/beta.py": "",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A home with both releases from source, and a cache of each that lacks modules."""
    folder = tmp_path_factory.mktemp("shop")
    write_files(folder / "1", OLD)
    write_files(folder / "2", NEW)
    write_mypy_module(folder / "c1", "shop.till", {"pay": ["amount"], "void": []})
    write_mypy_module(folder / "c1", "shop.beta", {"guess": ["n"]})
    write_mypy_module(folder / "c2", "shop.till", {"pay": ["amount"]})
    for number in "12":
        inputs = (folder / number / "shop", folder / f"c{number}")
        sigmart.run(*inputs, version=f"{number}.0", home=folder / "home")
    return folder / "home"


@pytest.fixture
def diff(cli, shop):
    return lambda *options: cli("diff", "shop", "1", "2.0", *options, home=shop)


def names(outcome):
    return [row["name"] for row in outcome.json()]


def accept(tmp_path, text):
    (tmp_path / "accepted.toml").write_text(text)
    return "--accepted", tmp_path / "accepted.toml"


def test_rows_follow_the_contract_and_messages_go_to_stderr(diff):
    outcome = diff("--format", "json")
    assert outcome.status == 0
    assert names(outcome) == ["shop.beta.guess", "shop.pay"]
    assert list(outcome.json()[1].items())[:7] == [
        ("name", "shop.pay"),
        ("names", ["shop.pay", "shop.till.pay"]),
        ("change", "default_changed"),
        ("severity", "silent"),
        ("param", "tip"),
        ("old", "0"),
        ("new", "5"),
    ]
    assert "shop 1.0 (source) with shop 2.0 (source)" in outcome.err
    assert "1 breaking, 1 silent, 1 info." in outcome.err


def test_all_adds_the_info_rows(diff):
    assert "param_added" in diff("--all").out
    assert "param_added" not in diff().out


def test_a_partial_cache_proves_no_removal_of_a_module_that_it_lacks(diff):
    outcome = diff("--source", "mypy", "--all", "--format", "json")
    severities = {row["name"]: row["severity"] for row in outcome.json()}
    assert severities == {"shop.till.void": "breaking", "shop.beta": "info"}
    assert "To check by hand: 1" in outcome.err


def test_a_release_against_itself_has_no_changes(cli, shop):
    outcome = cli("diff", "shop", "2", "2.0.0", "--all", "--format", "json", home=shop)
    assert (outcome.json(), outcome.status) == ([], 0)


def test_a_snapshot_id_names_a_side_and_an_unknown_value_is_no_change(cli, shop):
    [(cache,)] = rows(
        shop, "SELECT snapshot_id FROM snapshots WHERE (source, version) = ('mypy', '2.0')"
    )
    outcome = cli("diff", "shop", "1", cache, "--all", "--format", "json", home=shop)
    assert "shop 2.0 (mypy)" in outcome.err
    assert not [row for row in outcome.json() if row["change"].startswith("default_")]


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--fail-on breaking", 1),
        ("--fail-on breaking --exclude shop.beta", 0),
        ("--fail-on silent --exclude *.beta", 1),
        ("--fail-on param_removed,param_renamed", 0),
        ("--fail-on param_added", 1),
        ("--fail-on severe", 2),
    ],
)
def test_fail_on(diff, options, status):
    assert diff(*options.split()).status == status


def test_an_excluded_module_does_not_hide_what_is_public_elsewhere(diff, tmp_path):
    (tmp_path / "sigmart.toml").write_text('exclude = ["shop.beta"]')
    [row] = diff("--exclude", "shop.till", "--format", "json").json()
    assert row["names"] == ["shop.pay"]


def test_accepted_changes_pass_and_keep_their_reason(diff, tmp_path):
    option = accept(
        tmp_path,
        """
        accept = [
            {name = "shop.beta.*", reason = "Never announced."},
            {name = "shop.till.pay", param = "tip", new = "5", reason = "Agreed."},
            {name = "shop.gone", reason = "Stale."},
        ]""",
    )
    outcome = diff(*option, "--fail-on", "silent", "--format", "json")
    assert (outcome.status, outcome.json()) == (0, [])
    assert "shop.gone matches nothing" in outcome.err
    reasons = [row["accepted"] for row in diff(*option, "--all", "--format", "json").json()]
    assert reasons == ["Never announced.", "Agreed.", None]


def test_accepting_one_value_does_not_accept_another(diff, tmp_path):
    option = accept(tmp_path, '[[accept]]\nname = "shop.pay"\nnew = "4"\nreason = "Agreed."')
    assert "shop.pay" in names(diff(*option, "--format", "json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[accept]]\nname = "shop.pay"', "accept[1] has no reason"),
        ('[[accept]]\nname = "a"\nreason = "b"\nparm = "c"', "parm is not a known key"),
        ('[[accept]]\nname = "a"\nreason = "b"\nnew = 5', "new must be text"),
        ('[[accepted]]\nname = "a"', "accepted is not a known key. Did you mean accept?"),
        ("[[accept]\n", "not valid TOML"),
    ],
)
def test_a_bad_accepted_file_is_refused(diff, tmp_path, text, message):
    outcome = diff(*accept(tmp_path, text))
    assert outcome.status == 2
    assert message in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("shop 1 ./nowhere", "not a version, an existing path or a snapshot id"),
        ("shop 1 3 --source mypy", "no mypy snapshot is loaded. Loaded: 2.0"),
        ("shop 1 2 --source docs", "not a source"),
    ],
)
def test_a_release_that_is_unavailable(cli, shop, arguments, message):
    outcome = cli("diff", *arguments.split(), home=shop)
    assert outcome.status == 2
    assert message in outcome.err


def test_a_wheel_cannot_replace_the_release_that_it_is_compared_with(cli, shop, tmp_path):
    (tmp_path / "shop-2.0-py3-none-any.whl").touch()
    outcome = cli("diff", "shop", "2.0", "shop-2.0-py3-none-any.whl", home=shop)
    assert (outcome.status, "same version" in outcome.err) == (2, True)


@pytest.mark.slow
def test_a_checkout_is_read_again_after_an_edit(cli, home, tmp_path):
    sigmart.run(write_files(tmp_path / "released", OLD) / "shop", version="1.0", home=home)
    checkout = write_files(tmp_path / "checkout", OLD) / "shop"
    assert cli("diff", "shop", "1.0", checkout, "--fail-on", "info").status == 0
    (checkout / "beta.py").unlink()
    assert names(cli("diff", "shop", "1.0", checkout, "--format", "json")) == ["shop.beta"]


def test_a_bare_connection_gets_the_same_diff_from_the_macro(shop):
    ids = [row[0] for row in rows(shop, "FROM snapshots WHERE source = 'source' ORDER BY version")]
    with duckdb.connect(shop / "warehouse.duckdb", read_only=True) as connection:
        query = "SELECT name, change, severity, note FROM snapshot_changes(?, ?)"
        found = connection.execute(query, ids).fetchall()
    listed = changes_between(Home(shop), *ids)
    assert found == [(row.name, row.change, row.severity, row.note) for row in listed] != []


@needs_corpus
@pytest.mark.slow
def test_two_catalogs_of_torch(cli, home):
    sigmart.run(CORPUS / "torch-dumps/plain/torch_data.json", version="1.11", home=home)
    sigmart.run(CORPUS / "public/catalog_torch-1.12.json", version="1.12", home=home)
    found = cli("diff", "torch", "1.11", "1.12", "--all", "--format", "json").json()
    defaults = [
        (row["name"], row["param"], row["old"], row["new"])
        for row in found
        if "default" in row["change"]
    ]
    assert defaults == [
        ("torch.nn.functional.pad", "value", "0.0", "None"),
        ("torch.utils.data.DataLoader", "shuffle", "False", "None"),
    ]
    removed = [(row["name"], row["severity"]) for row in found if row["change"] == "name_removed"]
    assert removed == [("torch.solve", "info")]
    assert "torch.torch" not in json.dumps(found)

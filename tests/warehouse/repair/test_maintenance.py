import shutil

import duckdb
import pytest

import sigmart
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.runner import idle_summary
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import USAGE, Manifest, Snapshot
from sigmart_warehouse.repair.maintenance import Selection
from tests.operations.helpers import NEW, OLD, assert_sound, contents, defaults
from tests.support import rows, write_wheel


def is_idle(home):
    settings = Settings.find(Home(home))
    return idle_summary(Home(home), settings.inputs, settings) is not None


def test_a_removed_snapshot_stays_out_until_it_is_named(tmp_path, loaded, cli, pen):
    (tmp_path / "sigmart.toml").write_text('inputs = ["pen.json"]')
    cli("run")
    assert "Removed pen" in cli("remove", "pen").err
    assert is_idle(loaded)

    before = contents(loaded)
    [listed] = cli("prune", "--dry-run", "--format", "json").json()
    assert (listed["reason"], contents(loaded)) == ("removed", before)
    assert sigmart.prune(home=loaded)["folder"].to_list() == [listed["folder"]]
    assert not (loaded / "lake" / listed["folder"]).exists()

    pen.write_text(pen.read_text() + "\n")  # read again, to the same rows
    assert cli("run").status == 0
    assert_sound(loaded, OLD)
    assert cli("run", pen).status == 0
    assert_sound(loaded, NEW)
    assert Lake.of(Home(loaded)).manifest().removed == []


def test_inputs_that_claim_one_release_do_not_take_turns(tmp_path, loaded, cli):
    write_wheel(tmp_path / "a", "pen", "1", {"pen.py": "def draw(width=1): ..."})
    write_wheel(tmp_path / "b", "pen", "1", {"pen.py": "def draw(width=2): ..."})
    (tmp_path / "sigmart.toml").write_text('inputs = ["./a"]')
    cli("run")
    cli("run", "b")
    assert "has superseded it" in cli("run").err
    assert is_idle(loaded)
    assert sigmart.prune(home=loaded)["reason"].to_list() == ["superseded"]
    assert is_idle(loaded)
    assert sigmart.prune(home=loaded).is_empty()


def snapshot(snapshot_id, version, source):
    return Snapshot(snapshot_id, "sklearn", source, version, "/in", None, "", "", "", {})


MANIFEST = Manifest(
    snapshots=[
        snapshot("a", "1.5", "mypy"),
        snapshot("b", "1.5", "catalog"),
        snapshot("c", "1.6", "mypy"),
        snapshot("d", "1.6", USAGE),
    ]
)


@pytest.mark.parametrize(
    ("selection", "ids"),
    [
        (Selection(["scikit-learn", "1.5.0"]), "ab"),
        (Selection(["sklearn==1.6"]), "c"),
        (Selection(["sklearn"], "catalog"), "b"),
        (Selection(["sklearn"], USAGE), "d"),
        (Selection(["/in"], every_release=True), "abc"),
        (Selection(["c", "a"]), "ca"),
    ],
)
def test_what_remove_takes(selection, ids):
    assert "".join(snapshot.snapshot_id for snapshot in selection.of(MANIFEST)) == ids


@pytest.mark.parametrize(
    ("words", "message"),
    [(["sklearn"], "--all"), (["sklearn", "9"], "There is sklearn 1.5"), (["x"], "no such")],
)
def test_remove_never_guesses(words, message):
    with pytest.raises(sigmart.SigmartError, match=message):
        Selection(words).of(MANIFEST)


@pytest.mark.parametrize("command", ["verify", "rebuild", "prune", "remove kit"])
def test_a_mistyped_home_is_not_created(home, cli, command):
    result = cli(*command.split())
    assert (result.status, "Check --home" in result.err, home.exists()) == (2, True, False)


def test_a_moved_home_goes_on_with_the_users_objects(tmp_path, loaded, pen):
    moved = shutil.copytree(loaded, tmp_path / "it's [a] k=v", copy_function=shutil.copyfile)
    shutil.rmtree(loaded)
    assert sigmart.verify(home=moved).is_empty()
    sigmart.run(pen, home=moved)
    assert_sound(moved, NEW)
    assert rows(moved, "SELECT twice(count(*)) FROM notes.params") == [(6,)]


def test_a_users_object_never_gives_way_to_a_new_one_of_sigmarts(loaded, cli):
    with duckdb.connect(loaded / "warehouse.duckdb") as connection:
        connection.execute(
            "DELETE FROM _sigmart.state WHERE name = 'current_snapshots';"
            "CREATE OR REPLACE VIEW current_snapshots AS SELECT 'mine'"
        )
    result = cli("rebuild")
    assert (result.status, "the name of your current_snapshots" in result.err) == (2, True)
    assert (rows(loaded, "FROM current_snapshots"), defaults(loaded)) == ([("mine",)], OLD)

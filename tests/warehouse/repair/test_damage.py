"""A damaged or missing file loses nothing, and the remedy that is named works."""

import shutil

import duckdb
import pytest

from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from tests.operations.helpers import NEW, OLD, assert_sound, contents, defaults, other_program
from tests.support import rows, write_files


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def kit_file(home, table):
    [kit] = [
        snapshot
        for snapshot in Lake.of(Home(home)).manifest().snapshots
        if snapshot.library == "kit"
    ]
    return home / "lake" / kit.file_key(table)


def newest_manifest(home, folder="manifests"):
    return max((home / "lake" / folder).iterdir())


def verify_then_rebuild(cli, blamed):
    found = cli("verify")
    assert (found.status, str(blamed) in found.out, "sigmart rebuild" in found.out) == (1, 1, 1)
    rebuilt = cli("rebuild")
    assert rebuilt.status == 0, rebuilt.err
    return rebuilt


def test_damaged_and_missing_parquet_files_are_restored_from_the_warehouse(loaded, cli):
    flip_a_byte(damaged := kit_file(loaded, "names"))
    kit_file(loaded, "params").unlink()
    assert "Restored kit 1.0" in verify_then_rebuild(cli, damaged).err
    assert_sound(loaded, OLD)


def test_a_snapshot_that_is_lost_twice_over_can_be_loaded_again(template, loaded, cli, pen):
    (missing := kit_file(loaded, "names")).unlink()
    (loaded / "warehouse.duckdb").unlink()
    failed = cli("run", pen)
    assert failed.status == 2
    assert f"{missing}: this file of kit 1.0 (catalog) is missing" in failed.err
    command = cli("rebuild").err.partition("`sigmart ")[2].partition("`")[0]
    assert cli(*command.split()).status == 0
    assert cli("run", template / "kit.json", "--version", "1.0").status == 0
    assert defaults(loaded) == NEW


def test_the_spare_stands_in_for_a_damaged_manifest(loaded, cli, pen):
    flip_a_byte(damaged := newest_manifest(loaded))
    assert str(damaged) in cli("verify").out
    assert cli("run", pen).status == 0
    assert_sound(loaded, NEW)


def test_the_lake_alone_is_enough_even_without_its_manifests_folder(loaded, cli):
    shutil.rmtree(loaded / "lake" / "manifests")
    (loaded / "warehouse.duckdb").unlink()
    verify_then_rebuild(cli, loaded / "warehouse.duckdb")
    assert (defaults(loaded), cli("verify").status) == (OLD, 0)


def damage_both_manifests(home):
    for folder in ("manifests", "spare"):
        newest_manifest(home, folder).write_text("{")


@pytest.mark.parametrize("harm", [damage_both_manifests, lambda home: shutil.rmtree(home / "lake")])
def test_a_lake_that_is_lost_is_never_published_and_is_restored(loaded, cli, pen, harm):
    harm(loaded)
    before = contents(loaded)
    refused = cli("run", pen)
    assert (refused.status, "sigmart rebuild" in refused.err) == (2, True)
    assert contents(loaded) == before
    verify_then_rebuild(cli, loaded / "lake" / "manifests")
    assert_sound(loaded, OLD)


def test_a_run_does_not_sweep_folders_whose_manifest_was_lost(loaded, cli, pen):
    files = contents(loaded / "lake" / "snapshots")
    for path in [*loaded.glob("lake/*/*.json"), loaded / "warehouse.duckdb"]:
        path.unlink()
    assert cli("run", pen).status == 0
    assert files.items() <= contents(loaded / "lake" / "snapshots").items()
    assert "no manifest lists 2 of its folders" in cli("verify").out


def test_a_warehouse_that_does_not_open_is_set_aside(template, loaded, cli):
    (loaded / "warehouse.duckdb").write_bytes(b"not a database")
    assert "it is damaged" in cli("verify").out
    result = cli("run", template / "kit.json", "--version", "1.0")
    assert (result.status, "set-aside" in result.err, defaults(loaded)) == (0, True, OLD)
    assert list(contents(loaded / "set-aside").values()) == [b"not a database"]


def test_users_tables_are_saved_from_a_warehouse_with_a_damaged_block(loaded, cli):
    database = loaded / "warehouse.duckdb"
    with duckdb.connect(database) as connection:
        connection.execute(
            "CREATE TABLE doomed AS SELECT hash(range) FROM range(99999); CHECKPOINT"
        )
        query = "SELECT min(block_id) FROM pragma_storage_info('doomed') WHERE block_id >= 0"
        [(block,)] = connection.sql(query).fetchall()
    with database.open("r+b") as file:
        file.seek(block * 2**18 + 2**17)
        file.write(b"damage")
    assert "these were saved: mine, params" in verify_then_rebuild(cli, database).err
    assert_sound(loaded, OLD)
    assert rows(loaded, "FROM notes.params ORDER BY ALL") == [("size",), ("teeth",)]


@pytest.mark.parametrize(
    "edit", ["UPDATE internal.signature_params SET value = '0'", "DROP VIEW current_snapshots"]
)
def test_an_edit_of_sigmarts_objects_is_found_and_undone(loaded, cli, edit):
    with duckdb.connect(loaded / "warehouse.duckdb") as connection:
        connection.execute(edit)
    verify_then_rebuild(cli, loaded / "warehouse.duckdb")
    assert_sound(loaded, OLD)
    assert rows(loaded, "SELECT twice(count(*)) FROM notes.params") == [(4,)]


def test_a_log_is_applied_if_it_fits_and_set_aside_if_it_is_stale(loaded, cli, pen):
    with other_program(loaded, "CREATE TABLE late AS SELECT 7") as writer:
        writer.kill()
    log = loaded / "warehouse.duckdb.wal"
    pending = log.read_bytes()
    assert cli("run", pen).status == 0
    assert (rows(loaded, "FROM late"), log.exists()) == ([(7,)], False)

    log.write_bytes(pending)
    assert str(log) in cli("verify").out
    assert "does not match the warehouse" in cli("run", pen).err
    assert_sound(loaded, NEW)
    assert list(contents(loaded / "set-aside").values()) == [pending]


def test_a_damaged_history_of_runs_is_named(loaded, cli, pen):
    write_files(loaded / "dagster", {"history/runs.db": "not a database" * 99})
    result = cli("run", pen)
    assert (result.status, "delete this folder" in result.err) == (2, True), result.err

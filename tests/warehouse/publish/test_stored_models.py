import json

import sigmart
from sigmart_warehouse.schema.sql_catalog import sql_files
from tests.support import rows, write_files


def test_merged_rows_follow_their_group_through_every_load(home, tmp_path, cli):
    def load(file, name, default):
        records = [{"full_name": name, "params": {"x": default}}]
        (tmp_path / file).write_text(json.dumps(records))
        sigmart.run(tmp_path / file, home=home)

    def merged():
        columns = "SELECT full_name, value FROM"
        stored = sigmart.sql(f"{columns} internal.merged_api", home=home).rows()
        fresh = sigmart.sql(f"{columns} (\n{sql_files()['merged_api'].code}\n)", home=home).rows()
        assert sorted(stored) == sorted(fresh)
        return dict(stored)

    load("one.json", "kit.one.f", "1")
    load("two.json", "kit.two.g", "2")
    assert merged() == {"kit.one.f": "1", "kit.two.g": "2"}
    load("other.json", "other.h", "3")
    assert merged() == {"kit.one.f": "1", "kit.two.g": "2"}
    load("two.json", "kit.two.g", "4")
    assert merged() == {"kit.one.f": "1", "kit.two.g": "4"}
    assert cli("remove", "kit", "--all").status == 0
    assert merged() == {}


def test_rows_that_are_stored_per_snapshot_follow_loads_and_removals(home, tmp_path):
    def load(library, subclass):
        code = f"class Saw:\n def __init__(self, teeth=1): ...\nclass {subclass}(Saw): ..."
        sigmart.run(write_files(tmp_path / library, {"__init__.py": code}), home=home)

    def shared():
        return rows(
            home, "SELECT unnest(shared_with) FROM internal.shared_constructors ORDER BY ALL"
        )

    load("kit", "Jigsaw")
    load("box", "Hacksaw")
    load("kit", "Fretsaw")
    assert shared() == [("box.Hacksaw",), ("kit.Fretsaw",)]
    sigmart.remove("box", home=home)
    assert shared() == [("kit.Fretsaw",)]

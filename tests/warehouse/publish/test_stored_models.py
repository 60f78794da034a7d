import json

import sigmart
from sigmart_warehouse.schema.sql_catalog import sql_files


def test_merged_rows_follow_their_group_through_every_load(home, tmp_path, cli):
    def load(file, name, default):
        records = [{"full_name": name, "params": {"x": default}}]
        (tmp_path / file).write_text(json.dumps(records))
        sigmart.run(tmp_path / file, home=home)

    def merged():
        columns = "SELECT full_name, value FROM"
        stored = sigmart.sql(f"{columns} merged_api", home=home).rows()
        fresh = sigmart.sql(f"{columns} (\n{sql_files()['merged_api'].text}\n)", home=home).rows()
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

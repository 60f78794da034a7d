import pytest

from tests.support import rows, write_catalog, write_mypy_module

BAD = {
    "cut.json": ('[{"full_name": "kit.saw", "params": {"a": "1', "cut off"),
    "empty.json": ("", "empty"),
    "notes.json": ("Dear reader,", "not valid JSON"),
    "other.json": ('{"name": "left-pad"}', "not of a kind"),
    "missing.json": (None, "no such file"),
}


def test_each_bad_input_gets_one_line_and_the_rest_is_published(tmp_path, home, cli):
    for name, (text, _) in BAD.items():
        if text is not None:
            (tmp_path / name).write_text(text)
    result = cli("run", *BAD, write_catalog(tmp_path / "good.json", {"kit.saw": {}}))
    assert result.status == 1
    errors = [line for line in result.err.splitlines() if line.startswith("error: ")]
    for line, (name, (_, cause)) in zip(errors, BAD.items(), strict=True):
        assert name in line
        assert cause in line
    assert rows(home, "SELECT public_name FROM api") == [("kit.saw",)]
    assert rows(home, "SELECT count(*) FROM diagnostics WHERE severity = 'error'") == [(len(BAD),)]


@pytest.mark.parametrize("kind", ["catalog", "mypy"])
def test_a_file_that_went_bad_leaves_what_was_loaded(tmp_path, home, cli, kind):
    if kind == "catalog":
        path = write_catalog(tmp_path / "a.json", {"kit.saw": {}})
    else:
        path = write_mypy_module(tmp_path / ".mypy_cache", "kit", {"saw": []})
    cli("run", path)
    before = (home / "warehouse.duckdb").read_bytes()
    path.write_text(path.read_text()[:-9])
    for _ in range(2):
        result = cli("run", path)
        assert (result.status, "cut off" in result.err) == (2, True)
    assert (home / "warehouse.duckdb").read_bytes() == before


def test_a_half_written_record_is_an_error_and_its_good_rows_stay(tmp_path, home, cli):
    cache = tmp_path / ".mypy_cache"
    write_mypy_module(cache, "kit.saw", {"cut": []})
    drill = write_mypy_module(cache, "kit.drill", {"bore": []})
    assert cli("run", cache).status == 0
    drill.write_text(drill.read_text()[:-40])
    write_mypy_module(cache, "kit.saw", {"rip": []})
    write_mypy_module(cache, "kit.awl", {}).write_text("")
    for _ in range(2):
        result = cli("run", cache)
        assert (result.status, "drill.data.json" in result.err) == (1, True)
        assert "up to date" not in result.err
    assert rows(home, "SELECT public_name FROM api ORDER BY 1") == [
        ("kit.drill.bore",),
        ("kit.saw.rip",),
    ]
    assert rows(home, "SELECT module FROM modules WHERE NOT is_read") == [("kit.awl",)]
    assert cli("audit", "kit", "--fail-on", "breaking").status == 1


def test_a_first_run_that_fails_leaves_nothing_to_repair(cli):
    assert cli("run", "./absent.json").status == 2
    assert "there is no warehouse yet" in cli("status").err
    assert cli("verify").status == 0

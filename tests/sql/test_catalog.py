"""Checks that apply to every file in sql/."""

import re

import duckdb
import pytest

from sigmart_warehouse.schema.sql_catalog import SQL_ROOT, sql_files

KNOWN_FIELD = re.compile(r"grain|release|stored|members|refresh|needs|rule|why|remedy|column \w+")


def test_every_file_is_in_the_catalog_under_its_top_level_folder():
    found = {file.path: file.folder for file in sql_files().values() if file.folder}
    paths = [path.relative_to(SQL_ROOT) for path in SQL_ROOT.rglob("*.sql")]
    assert found == {path.as_posix(): path.parts[0] for path in paths}
    assert found["analyses/defaults/param_defaults.sql"] == "analyses"


def test_every_header_has_a_summary_and_only_known_fields():
    """A wrapped line that starts with `word:` would be mistaken for a field."""
    for file in sql_files().values():
        assert file.summary, file.path
        assert all(map(KNOWN_FIELD.fullmatch, file.fields)), file.path


def test_a_misspelled_affects_code_is_an_error():
    with duckdb.connect() as connection:
        connection.execute(sql_files()["affects_label"].text)
        query = "SELECT affects_label(code) FROM unnest(?) AS codes(code)"
        assert connection.execute(query, [["omit", None]]).fetchall() == [("leaving out",), (None,)]
        with pytest.raises(duckdb.Error, match="does not list the code omitted"):
            connection.execute(query, [["omitted"]]).fetchall()

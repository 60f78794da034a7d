"""The users' own SQL and concepts, and values and frames in queries."""

import shutil

import duckdb
import polars as pl
import pytest

import sigmart
from sigmart_warehouse.publish import user_files
from sigmart_warehouse.schema.concepts import parse_concepts
from sigmart_warehouse.schema.user_sql import parse_user_sql
from tests.support import rows, write_catalog, write_files, write_wheel

SQL = {
    "long/takers.sql": "\ufeff-- Who takes a parameter.\r\n"
    "create macro takers(for_param) as table\r\n"
    "select public_name from own_params where param = for_param order by all;\r\n",
    "own_params.sql": "SELECT public_name, param FROM counted_params",
    "short_name.sql": "-- A name is too short.\n-- rule: short_name\n"
    "SELECT snapshot_id, 'info' AS severity, public_name AS name, param, 'short' AS evidence\n"
    "FROM counted_params WHERE length(param) = 2",
    "typo.sql": "SELECT no_such_column FROM api",
    "destroy.sql": "DROP TABLE api",
    "api.sql": "SELECT 1",
    "bad_rule.sql": "-- rule: bad_rule\nSELECT snapshot_id FROM api",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user-files")
    write_files(folder / "sql", SQL)
    write_files(
        folder,
        {
            "sigmart.toml": 'inputs = ["./wheels"]\nsql = "sql"\nconcepts = "concepts.csv"',
            "concepts.csv": "Concept;Name\r\nfit;kit.train\r\nfit;not a name\r\nfit;rod.learn\r\n",
        },
    )
    libraries = {
        "kit": "def train(lr=0.1): ...\ndef other(lr=1): ...",
        "rod": "def learn(learning_rate=0.2): ...",
    }
    for name, code in libraries.items():
        write_wheel(folder / "wheels", name, "1", {f"{name}/__init__.py": code})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIGMART_CONFIG", str(folder / "sigmart.toml"))
        return folder, sigmart.run(home=folder / "home")


@pytest.fixture
def own_home(project):
    return project[0] / "home"


def test_an_analysis_works_in_the_cli_and_in_a_bare_client(own_home, cli):
    assert "takers" in cli("sql", home=own_home).out
    found = cli("sql", "takers", "param=learning_rate", "--format", "json", home=own_home)
    assert found.json() == [{"public_name": "rod.learn"}]
    with duckdb.connect(own_home / "warehouse.duckdb", read_only=True) as client:
        assert client.sql("FROM takers('lr')").fetchall() == [("kit.other",), ("kit.train",)]


def test_a_file_that_fails_is_named_and_stops_nothing(project, own_home, cli):
    failed = ["api.sql", "bad_rule.sql", "concepts.csv", "destroy.sql", "typo.sql"]
    query = "SELECT parse_filename(path) FROM user_files WHERE error IS NOT NULL ORDER BY ALL"
    assert rows(own_home, query) == [(name,) for name in failed]
    assert all(name in "\n".join(project[1].warnings) for name in failed)
    assert "no_such_column" in cli("sql", "typo", home=own_home).err
    assert "Candidate bindings" in "\n".join(project[1].warnings)


def test_an_audit_runs_the_users_rules_and_names_those_that_did_not_run(own_home, cli):
    result = cli("audit", "kit", "--fail-on", "short_name", "--format", "json", home=own_home)
    assert result.status == 1
    assert sorted(row["name"] for row in result.json()) == ["kit.other", "kit.train"]
    assert "bad_rule.sql did not run" in result.err


def test_the_files_survive_a_rebuild_without_the_configuration(own_home, home, cli):
    shutil.copytree(own_home, home)
    (home / "warehouse.duckdb").unlink()
    assert cli("rebuild").status == 0
    assert rows(home, "FROM takers('learning_rate')") == [("rod.learn",)]


def test_the_users_concepts_add_to_the_starter_map(own_home):
    found = sigmart.sql("compare_concept", param="lr", callable="fit", home=own_home)
    assert found.select("public_name", "param", "value").rows() == [
        ("kit.train", "lr", "0.1"),
        ("rod.learn", "learning_rate", "0.2"),
    ]


def test_values_are_bound_and_frames_are_tables(own_home):
    hostile = "lr' OR true --"
    count = "SELECT count(*) FROM api WHERE param = "
    assert sigmart.sql(f"{count}?", "lr", home=own_home).item() == 2
    assert sigmart.sql(f"{count}$name", name=hostile, home=own_home).item() == 0
    mine = pl.DataFrame({"param": ["learning_rate"]})
    joined = "SELECT public_name FROM api JOIN mine USING (param)"
    assert sigmart.sql(joined, mine=mine, home=own_home).rows() == [("rod.learn",)]
    assert sigmart.sql(joined, mine=mine.lazy(), home=own_home).rows() == [("rod.learn",)]
    with pytest.raises(sigmart.SigmartError, match="does not use the argument name"):
        sigmart.sql("SELECT 1", name="x", home=own_home)


@pytest.mark.parametrize(
    "header",
    [
        "-- Too short.\n-- Rule: short\n-- Remedy: Rename it.\n",
        "--Too short.\n\n  --rule:short\n--remedy : Rename it.\n\n",
        "/* Too short.\n * rule: short\n * remedy: Rename it.\n */ ",
    ],
)
def test_a_rule_is_recognized_however_its_header_is_typed(header):
    file = parse_user_sql("short.sql", f"{header}SELECT 1 /* one */")
    assert (file.folder, file.summary) == ("audits", "Too short.")
    assert file.fields == {"rule": "short", "remedy": "Rename it."}
    assert file.text.endswith("\nSELECT 1 /* one */")


def test_a_rule_that_goes_wrong_on_any_snapshot_is_left_out_and_fails_a_check(
    tmp_path, home, cli, monkeypatch
):
    monkeypatch.setattr(user_files, "RULE_SECONDS", 1)
    rules = {
        "endless": "FROM api WHERE library = 'rod' AND (WITH RECURSIVE loop AS ("
        "SELECT 1 AS n UNION ALL SELECT n + 1 FROM loop WHERE api.library = 'rod') "
        "SELECT count(*) FROM loop) > 0",
        "high": "FROM api WHERE library = 'rod'",
    }
    for name, source in rules.items():
        severity = "high" if name == "high" else "info"
        select = f"SELECT snapshot_id, '{severity}' AS severity, param AS name, '' AS evidence"
        write_files(tmp_path, {f"sql/{name}.sql": f"-- rule: {name}\n{select} {source}"})
    (tmp_path / "sigmart.toml").write_text('sql = "sql"')
    kit, rod = (
        write_catalog(tmp_path / f"{n}.json", {f"{n}.f": {"a": "1"}}) for n in ("kit", "rod")
    )
    assert sigmart.run(kit, home=home).warnings == []
    endless, high = sorted(sigmart.run(rod, home=home).warnings)
    assert "the rule endless was stopped after 1 s" in endless
    assert "severity must be" in high
    check = ["audit", "rod", "--fail-on", "breaking"]
    outcome = cli(*check)
    assert (outcome.status, "endless.sql did not run" in outcome.err) == (1, True)
    assert cli(*check, "--allow-incomplete").status == 0


@pytest.mark.parametrize("above", ["sep=;\n", "Our names, 2025\n;;\n"])
def test_lines_above_the_header_of_concepts_are_skipped(above):
    found = parse_concepts("c.csv", f"{above}Concept;Name;Library;Note\nrate;lr;kit;Ours\n;;\n")
    assert found == ([("rate", "lr", "kit", "parameter")], [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("concept,name,libary\nrate,lr,kit", "column named libary"),
        ("concept,name,lib\nrate,lr,kit", "column named lib"),
    ],
)
def test_concepts_that_would_be_misread_are_refused(text, cause):
    with pytest.raises(sigmart.SigmartError, match=cause):
        parse_concepts("c.csv", text)


def test_a_bad_row_of_concepts_refuses_only_itself():
    found, refused = parse_concepts("c.csv", "concept,name\n\nrate,lr,kit\nrate,a b\nrate,eta")
    assert found == [("rate", "eta", None, "parameter")]
    assert refused == [
        "line 3 (rate,lr,kit) has more cells than the header",
        "line 4 (rate,a b) has no valid Python name",
    ]

import shutil

import pytest

import sigmart
from sigmart_warehouse.schema.tables import TABLES
from tests.support import CORPUS, needs_corpus, rows

pytestmark = needs_corpus


def counts(home, condition):
    signatures = f"SELECT callable_id FROM callables WHERE {condition} AND role <> 'variable'"
    queries = [
        f"SELECT count(*) FROM {table} WHERE callable_id IN ({signatures})"
        for table in ("callables", "params", "defaults")
    ]
    queries += [f"SELECT count(*) FROM {t} WHERE {condition}" for t in ("cross_refs", "classes")]
    return rows(home, "SELECT " + ", ".join(f"({q}) AS n{i}" for i, q in enumerate(queries)))[0]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("source = 'catalog'", (1113, 3624, 2159, 0, 0)),
        ("source = 'mypy' AND module = 'torch'", (34, 30, 1, 1103, 18)),
        ("module = 'torch.onnx.symbolic_opset9'", (254, 978, 90, 16, 0)),
        ("module = 'torch._tensor'", (56, 138, 38, 25, 1)),
        ("module = 'torch.nn.modules.activation'", (74, 158, 46, 12, 29)),
    ],
)
def test_counts(torch_home, condition, expected):
    assert counts(torch_home, condition) == expected


def test_plain_files_give_the_same_rows_as_titled_ones(torch_home, home):
    result = sigmart.run(CORPUS / "torch-dumps" / "plain", home=home)
    assert result.snapshots.height == 3
    for table in TABLES:
        columns = "COLUMNS(lambda c: c NOT IN ('origin', 'loaded_at'))"
        query = f"SELECT {columns} FROM {table.name} ORDER BY ALL"
        assert rows(home, query) == rows(torch_home, query), table.name


def test_a_catalog_default_is_repaired(torch_home):
    query = "SELECT param, value FROM api WHERE public_name = 'torch.nn.GLU'"
    assert rows(torch_home, query) == [("dim", "-1")]


def test_mypy_knows_no_values(torch_home):
    query = "SELECT DISTINCT value, effective, value_type FROM defaults WHERE source = 'mypy'"
    assert rows(torch_home, query) == [(None, None, "unknown")]
    assert rows(torch_home, "SELECT count(*) FROM defaults WHERE value = 'None'") == [(996,)]


def test_a_property_is_not_overloaded(torch_home):
    query = (
        "SELECT role FROM callables WHERE full_name = 'torch._tensor.Tensor.grad' ORDER BY ordinal"
    )
    assert rows(torch_home, query) == [("getter",), ("setter",), ("deleter",)]


def test_a_constructor_from_a_missing_base_is_unknown_not_empty(torch_home):
    name = "public_name = 'torch.nn.modules.activation.Tanh'"
    assert rows(torch_home, f"SELECT kind, full_name FROM names WHERE {name}") == [("class", None)]
    assert rows(torch_home, f"FROM api WHERE {name}") == []


def test_eps_defaults(torch_home):
    found = sigmart.sql("param_defaults", param="eps", source="catalog", home=torch_home)
    assert dict(found.select("value", "callables").rows()) == {
        "1e-05": 19,
        "1e-08": 12,
        "1e-06": 9,
        "1e-12": 3,
        "1e-10": 2,
        "None": 1,
        None: 1,
    }


def test_commonest_parameters(torch_home):
    found = sigmart.sql("commonest_params", source="catalog", home=torch_home)
    assert found.select("param", "callables").rows()[:5] == [
        ("input", 414),
        ("out", 274),
        ("device", 110),
        ("dim", 106),
        ("dtype", 101),
    ]


@pytest.mark.slow
def test_public_caches_and_catalogs_load_unpacked(tmp_path, home):
    for archive in (CORPUS / "public").glob("*.tar.gz"):
        shutil.unpack_archive(archive, tmp_path / "caches")
    result = sigmart.run(tmp_path / "caches", *(CORPUS / "public").glob("*.json"), home=home)
    assert (result.snapshots.height, result.rejected) == (7, [])
    assert rows(home, "FROM modules WHERE NOT is_read") == []
    query = "SELECT count(DISTINCT snapshot_id) FROM api WHERE public_name = 'torch.nn.BatchNorm2d'"
    assert rows(home, query) == [(5,)]

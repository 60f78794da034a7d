import pytest

import sigmart
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.schema.sql_catalog import in_folder
from tests.support import rows, write_files

OLD = {"shop/__init__.py": "def pay(amount, tip=1): ..."}
NEW = {
    "shop/__init__.py": """
from shop.till import Till, pay, vanished
from shop._native import fast
charge = pay
""",
    "shop/api.py": "from shop.till import pay as pay",
    "shop/till.py": """
from typing import overload

def pay(amount: int, tip: float = 0.5, *, note=None, **extra): ...
def refund(amount, tip=0.5): ...
def split(amount, tip=2): ...
def donate(tip): ...
def thank(tip=None): ...
def guess(tip=...): ...
def _hidden(tip=9): ...

class Till:
    @overload
    def open(self, key: int, tip: float = 0.5): ...
    @overload
    def open(self, key: str, tip: float = 0.5): ...
    @property
    def total(self): ...

class BigTill(Till): ...
""",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("statistics")
    # As text, 1.9 would sort after 1.10.
    for version, files in (("1.10", NEW), ("1.9", OLD)):
        package = write_files(folder / version, files) / "shop"
        sigmart.run(package, version=version, home=folder / "home")
    return folder / "home"


def ask(home, name, columns, **arguments):
    return sigmart.sql(name, home=home, **arguments).select(columns.split()).rows()


def test_a_callable_counts_once_and_none_required_and_unknown_stay_apart(shop):
    assert ask(shop, "param_defaults", "state value callables of_callables", param="tip") == [
        ("value", "0.5", 3, 7),
        ("value", "2", 1, 7),
        ("None", "None", 1, 7),
        ("no default", None, 1, 7),
        ("value unknown", None, 1, 7),
    ]


@pytest.mark.parametrize(
    ("name", "arguments", "columns", "first"),
    [
        ("commonest_params", {}, "param callables of_callables", ("tip", 7, 9)),
        ("commonest_params", {}, "required default_none default_other value_unknown", (1, 1, 4, 1)),
        ("conflicting_defaults", {}, "param callables commonest", ("tip", 4, ["0.5 (3)", "2 (1)"])),
        ("numeric_ranges", {}, "with_number of_callables minimum maximum", (4, 7, 0.5, 2)),
        ("default_shares", {}, "params required optional share_none", (12, 5, 7, 2 / 12)),
        ("keyword_only_share", {}, "keyword_only params", (1, 12)),
        ("annotation_coverage", {}, "module annotated params", ("shop.till", 4, 12)),
        ("annotation_coverage", {"per_module": "false"}, "module share", (None, 4 / 12)),
        ("param_annotations", {"param": "tip"}, "annotation callables", (None, 5)),
        ("param_callables", {"param": "tip", "value": 2}, "public_name", ("shop.till.split",)),
        ("longest_signatures", {}, "public_name params", ("shop.pay", 4)),
        ("signature_lengths", {}, "params callables of_callables", (0, 2, 9)),
        ("params_together", {}, "param other_param callables share", ("tip", "amount", 3, 3 / 7)),
        ("params_together", {"param": "amount"}, "other_param share", ("tip", 1)),
        ("reexport_fan_in", {}, "target modules of_modules", ("shop.till.pay", 2, 2)),
        ("reexport_targets", {}, "module target_module", ("shop", "shop.till")),
        ("commonest_params", {"module": "shop.Till"}, "callables of_callables", (1, 2)),
        ("default_shares", {"version": "1.9.0", "library": "SHOP"}, "version params", ("1.9", 2)),
    ],
)
def test_the_first_row(shop, name, arguments, columns, first):
    assert ask(shop, name, columns, **arguments)[0] == first


def test_competing_names_are_counted_apart_and_together(shop):
    columns = "module with_param with_rival with_both of_callables share_param"
    names = {"param": "amount", "rival": "key"}
    assert ask(shop, "competing_params", columns, **names) == [(None, 3, 1, 0, 4, 0.75)]
    names = {"param": "amount", "rival": "tip"}
    assert ask(shop, "competing_params", columns, **names) == [(None, 3, 7, 3, 7, 3 / 7)]


@pytest.mark.parametrize(
    ("value", "count"),
    [("0.5", 3), ("5e-1", 3), (2.0, 1), ("None", 1), (7, 0), ("no default", 1), ("value", 0)],
)
@pytest.mark.filterwarnings("ignore:Not counted")
def test_a_default_is_found_however_its_number_is_spelled(shop, value, count):
    assert len(ask(shop, "param_callables", "public_name", param="tip", value=value)) == count


def test_a_class_that_is_not_counted_is_named_beside_the_one_that_is(home, tmp_path):
    code = """
class _Norm:
    def __init__(self, eps=0.1): ...
class Norm1(_Norm): ...
class Norm2(_Norm): ...
class Lazy:
    becomes = Norm2
    def __init__(self, eps=0.2): ...
Other = Lazy
"""
    sigmart.run(write_files(tmp_path, {"net/__init__.py": code}) / "net", home=home)
    assert ask(home, "param_callables", "public_name shared_with", param="eps") == [
        ("net.Lazy", None),
        ("net.Norm1", ["net.Norm2"]),
    ]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("conflicting_defaults", {}),
        ("numeric_ranges", {}),
        ("param_callables", {"param": "inplace", "value": "False"}),
    ],
)
def test_no_rows_from_a_cache_come_with_a_warning(torch_home, name, arguments):
    with pytest.warns(UserWarning, match="torch: a mypy cache does not contain"):
        assert ask(torch_home, name, "source", source="mypy", **arguments) == []


def test_by_release(shop):
    assert ask(shop, "default_shares", "version params", version="all") == [
        ("1.9", 2),
        ("1.10", 12),
    ]


def test_a_target_is_not_found_only_in_a_module_that_was_read(shop):
    assert ask(shop, "dangling_refs", "state examples") == [
        ("not read", ["shop._native.fast"]),
        ("not found", ["shop.till.vanished"]),
    ]


@pytest.mark.parametrize("scope", [{"library": "shpo"}, {"version": "3"}, {"source": "mypy"}])
def test_what_is_not_loaded_is_an_error_and_not_an_empty_answer(shop, scope):
    with pytest.raises(SigmartError, match=r"Loaded: shop 1\.10, shop 1\.9"):
        sigmart.sql("commonest_params", home=shop, **scope)


def test_versions_are_equal_as_in_pep_440(shop):
    versions = "['1.10.0', 'v1.10', '10.0', '1.0.1', '2.0.0rc1', '2.0.post0', '0.0']"
    assert rows(
        shop, f"SELECT list_transform({versions}, lambda v: internal.plain_version(v))"
    ) == [(["1.10", "1.10", "10", "1.0.1", "2rc1", "2.post0", "0"],)]


def test_a_statistic_takes_a_source_that_has_the_data(torch_home):
    for name in ("annotation_coverage", "keyword_only_share", "reexport_targets"):
        assert set(ask(torch_home, name, "source")) == {("mypy",)}
        with pytest.warns(UserWarning, match="torch: a catalog does not contain"):
            assert ask(torch_home, name, "source", source="catalog") == []
    assert ask(torch_home, "default_shares", "source") == [("catalog+mypy",)]
    assert ask(torch_home, "default_shares", "share_none", source="mypy") == [(None,)]
    assert ask(torch_home, "dangling_refs", "state refs")[0] == ("not read", 775)


def test_a_distribution_name_is_accepted(sample_home):
    assert ask(sample_home, "default_shares", "library", library="Scikit_Learn") == [("sklearn",)]
    assert ask(sample_home, "current_snapshots", "library", library="scikit-learn")


def test_every_analysis_is_listed_and_states_its_grain(cli):
    listed = {row["analysis"] for row in cli("sql", "--format", "json").json()}
    assert listed == {file.name for file in in_folder("analyses") if file.grain}

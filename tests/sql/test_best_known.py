import pytest

import sigmart
from tests.support import rows, write_catalog, write_files

STUBS = {
    "shop/__init__.pyi": "def pay(amount: int, tip: float = ..., rush: bool = True): ...",
    "shop/tills/__init__.pyi": "",
    "shop/tills/small.pyi": """
def count(coins: int = ...): ...
def close(key: str = ..., hour: int = ...): ...
def reset(hard: bool = ...): ...
""",
    "shop/tills/large.pyi": "def reset(hard: bool = ...): ...",
    "shop/vans.pyi": "def park(spot: int = ...): ...",
}
CATALOG = {
    "shop.pay": {"amount": "1", "tip": "0.5", "rush": "False", "coupon": "None"},
    "shop.gone": {"soon": "True"},
    "shop.tills.count": {"coins": "7"},
    "shop.tills.close": {"key": "'k'"},  # other parameters
    "shop.tills.reset": {"hard": "True"},  # two candidates
    "shop.cars.park": {"spot": "3"},  # another package
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("combined")
    sigmart.run(write_catalog(folder / "shop.json", CATALOG), version="1", home=folder / "home")
    sigmart.run(write_files(folder, STUBS) / "shop", version="2", home=folder / "home")
    return folder / "home"


def test_an_older_source_only_fills_in_what_is_unknown_in_the_newer(shop):
    query = "SELECT param, annotation, value, value_from FROM best_known WHERE public_name ="
    assert rows(shop, f"{query} 'shop.pay'") == [
        ("amount", "int", None, None),
        ("tip", "float", "0.5", "catalog 1"),
        ("rush", "bool", "True", "source 2"),
    ]
    assert rows(shop, f"{query} 'shop.gone'") == []


def test_a_match_is_inferred_only_if_nothing_else_fits(shop):
    assert rows(shop, "SELECT public_name, value FROM best_known WHERE match = 'inferred'") == [
        ("shop.tills.small.count", "7")
    ]


def test_disagreements_are_listed_and_unknown_is_none(shop):
    assert rows(shop, "SELECT param, aspect, one, other FROM source_disagreements") == [
        ("amount", "has_default", "false", "true"),
        ("coupon", "parameter", "absent", "present"),
        ("rush", "value", "True", "False"),
    ]


def test_the_five_dumps_give_both_annotation_and_value(torch_home):
    found = sigmart.sql(
        "best_known", public_name="torch.nn.LeakyReLU", param="negative_slope", home=torch_home
    )
    assert found.select("annotation", "value", "match").rows() == [("float", "0.01", "inferred")]
    assert found["annotation_from"].item().startswith("mypy")
    assert found["value_from"].item().startswith("catalog")

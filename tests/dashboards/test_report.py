import shutil
from html.parser import HTMLParser

import dagster as dg
import pytest

from sigmart_dashboards.defs import report_asset
from sigmart_warehouse.home import Home
from tests.dashboards.kit import MARKUP


class Parsed(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_keeps_text_as_text(cli, kit_home, tmp_path):
    path = tmp_path / "new folder" / "report.html"
    assert cli("report", "-o", path, "--library", "KIT", home=kit_home).status == 0
    report = Parsed(path)
    assert MARKUP in report.text
    assert "The habits of shed" not in report.text
    assert not report.tags & {"script", "img", "link", "iframe"}
    targets = {f"#{value}" for name, value in report.attributes if name == "id"}
    assert {value for name, value in report.attributes if name in ("href", "src")} == targets


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--library", "nope"], "no such library"),
        (["--library", "shed", "-o", "."], "cannot be written"),
    ],
)
def test_a_report_that_cannot_be_made_is_a_plain_error(cli, kit_home, arguments, cause):
    result = cli("report", *arguments, home=kit_home)
    assert (result.status, cause in result.err) == (2, True)


def test_the_report_needs_a_warehouse(cli, tmp_path):
    assert "sigmart run --sample" in cli("report").err
    assert not list(tmp_path.glob("*.html"))


def test_no_output_replaces_the_warehouse(cli, kit_home):
    assert (
        "part of the warehouse"
        in cli("superset", "-o", kit_home / "warehouse.duckdb", home=kit_home).err
    )


def test_the_asset_follows_the_warehouse(kit_home, home):
    shutil.copytree(kit_home, home)
    asset = report_asset(Home(home))
    assert asset.dependency_keys == {dg.AssetKey("warehouse")}
    assert dg.materialize([asset]).success
    assert "The habits of shed" in Parsed(home / "report.html").text

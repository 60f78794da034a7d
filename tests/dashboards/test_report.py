import re
import shutil
from html.parser import HTMLParser

import dagster as dg
import pytest

from sigmart_dashboards.defs import report_asset
from sigmart_warehouse.core.home import Home
from tests.dashboards.support import MARKUP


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
    result = cli("report", "-o", path, "--library", "KIT", home=kit_home)
    assert (result.status, result.err) == (0, f"Drawing the report\nWrote {path}\n")
    report = Parsed(path)
    assert MARKUP in report.text
    assert report.text.index("This report describes") < report.text.index("Widest range")
    assert report.text.index("Widest range") < report.text.index("Contents")
    assert "parameters as written" in report.text
    assert not re.findall(r"\b(?:Click|Choose|Try|Find in|above)\b", report.text)
    assert "Conventions in shed" not in report.text
    assert not report.tags & {"script", "img", "link", "iframe"}
    targets = {f"#{value}" for name, value in report.attributes if name == "id"}
    links = {value for name, value in report.attributes if name in ("href", "src")}
    assert links == targets - {"#contents"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--library", "nope"], "no such library"),
        (["--library", "shed", "-o", "."], "cannot be written"),
        (["--page", "/nope"], "no such page"),
        (["--page", "http://[/"], "no such page"),
        (["--page", "/library?library=nope"], "no such library"),
        (["--page", "/compare?old=0123"], "no such snapshot"),
        (["--page", "/callable?name=kit.file&snapshot=0123"], "no such snapshot"),
        (["--page", "/callable?name=kit.nope"], "no loaded release"),
    ],
)
def test_a_report_that_cannot_be_made_is_a_plain_error(cli, kit_home, arguments, cause):
    result = cli("report", *arguments, home=kit_home)
    assert (result.status, cause in result.err) == (2, True)


def test_a_report_has_the_requested_pages_and_lists_their_filters(cli, kit_home, tmp_path):
    narrowed = "http://127.0.0.1:8050/parameter?param=tol&default=1e-08&rival=wet&rows.page=2"
    pages = (narrowed, narrowed, "/sql?q=SELECT+6*7*1000")
    arguments = [word for url in pages for word in ("--page", url)]
    assert cli("report", "-o", tmp_path / "r.html", *arguments, home=kit_home).status == 0
    text = Parsed(tmp_path / "r.html").text
    assert text.count("Alternative name: wet") == 1
    assert "kit 2.0 (catalog) · default: 1e-08" in text
    assert "kit.drills.drill0" in text
    assert "42000" in text
    assert not [part for part in ("kit.saws.saw00", "Conventions in", "Tables and") if part in text]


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
    asset = report_asset(Home(home), dg.AssetKey("report"), dg.AssetKey("warehouse"), "sigmart")
    assert asset.dependency_keys == {dg.AssetKey("warehouse")}
    assert dg.materialize([asset]).success
    assert "Conventions in shed" in Parsed(home / "report.html").text


def test_an_address_may_have_the_prefix_of_a_shared_app(cli, kit_home, tmp_path):
    address = "https://apis.example.com/team/apis/sql?q=SELECT 84/2 AS answer"
    assert cli("report", "-o", tmp_path / "r.html", "--page", address, home=kit_home).status == 0
    assert "SELECT 84/2 AS answer" in Parsed(tmp_path / "r.html").text

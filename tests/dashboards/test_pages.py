"""What the pages say, without a browser."""

import zipfile
from collections import Counter
from urllib.parse import urlencode

import pytest

import sigmart
from sigmart_dashboards.charts import Bars
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.formatting import format_percent
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import all_pages
from tests.dashboards.support import (
    ADDRESSES,
    bar_link,
    bars,
    find,
    grid,
    panel,
    row_count,
    text,
    visit,
)
from tests.support import ROOT, write_catalog, write_files, write_mypy_module

EPS = {"1e-05": 19, "1e-08": 12, "1e-06": 9, "no default": 6, "1e-12": 3, "1e-10": 2, "None": 1}


def counts(page, name):
    return {label: int(amount.split()[0]) for label, amount in bars(page, name).items()}


@pytest.mark.parametrize("url", ADDRESSES)
def test_every_page_draws(kit_home, url):
    page = visit(kit_home, url)
    assert find(page, "panel")
    assert not [text(node) for node in find(page, "failure")]


@pytest.mark.parametrize(
    "url", ["/parameter?param=tol&", "/library?", "/callable?", "/compare?", "/parameters?"]
)
def test_a_mangled_address_is_only_text(kit_home, url):
    keys = (
        "library",
        "version",
        "name",
        "q",
        "default",
        "old",
        "rows.sort",
        "rows.page",
        "rows.find",
        "rival",
    )
    page = visit(kit_home, url + urlencode(dict.fromkeys(keys, "'); DROP {x} `\"²")))
    assert page.select(".notice, .lead[role=alert]")
    assert not find(page, "failure")


def test_the_eps_page_the_report_and_the_cli_agree(torch_home, cli, tmp_path):
    page = visit(torch_home, "/parameter?param=eps")
    assert counts(page, "defaults") == EPS
    assert bars(page, "numbers")["torch.optim"] == "1e-10 to 1e-06"
    printed = cli("sql", "param_defaults", "param=eps", "--format", "json", home=torch_home).json()
    assert {row["value"] or row["state"]: row["callables"] for row in printed} == EPS

    assert cli("report", "-o", tmp_path / "r.html", home=torch_home).status == 0
    chapter = (
        (tmp_path / "r.html").read_text().split("<h2><code>eps</code> in")[1].split("</section>")[0]
    )
    drawn = chapter.split('class="bar"')[1:]
    for bar, (label, count) in zip(drawn, EPS.items(), strict=True):
        assert f">{label}<" in bar
        assert f">{count} · " in bar


def test_the_overview_opens_on_true_findings(kit_home):
    page = visit(kit_home, "/?library=kit")
    cards = " ".join(map(text, find(page, "card")))
    for finding in (
        "tol is 1e-08 in one place, 0.1 in another Among the 28 callables",
        "default is 10,000,000 times",
        "safe is True in 20 callables, and False in one The exception is kit.file",
        "wet is True in 4 callables, and False in 3",
        "takes 5 parameters It is kit.file. The average over all 32 callables is 2.6",
        "For 2 of 84 parameters",
    ):
        assert finding in cards
    assert grid(page, "changed") == [
        {"Callable": "kit.file", "Parameter": "grit", "Was": "40", "Now": "80", "In": "2.0"}
    ]


def test_a_click_narrows_the_other_panels_and_a_second_undoes_it(kit_home):
    page = visit(kit_home, "/parameter?param=tol")
    assert counts(page, "defaults") == {
        "1e-05": 20,
        "1e-08": 7,
        "0.1": 1,
        "None": 1,
        "no default": 1,
    }
    narrowed = visit(kit_home, bar_link(page, "defaults", "1e-08"))
    assert counts(narrowed, "areas") == {"kit.drills": 7}
    assert [row["Default"] for row in grid(narrowed, "rows")] == ["1e-08"] * 7
    assert bars(narrowed, "defaults") == bars(page, "defaults")
    assert "default=" not in bar_link(narrowed, "defaults", "1e-08")

    by_area = visit(kit_home, bar_link(page, "areas", "kit"))
    assert counts(by_area, "defaults") == {"0.1": 1, "None": 1, "no default": 1}
    required = visit(kit_home, bar_link(by_area, "defaults", "no default"))
    assert [row["Callable"] for row in grid(required, "rows")] == ["kit.clamp"]


def test_the_address_holds_a_grids_order_search_and_page(kit_home):
    def names(settings):
        page = visit(kit_home, f"/parameter?param=tol&{settings}")
        return [row["Callable"] for row in grid(page, "rows")]

    pages = [names(f"rows.sort=-default&rows.page={number}") for number in (1, 2, 99)]
    assert pages[1][-2:] == ["kit.clamp", "kit.level"]  # text comes after the numbers
    assert len({*pages[0], *pages[1]}) == 30
    assert pages[2] == pages[1]
    assert names("rows.find=DRILL3") == ["kit.drills.drill3"]


def test_the_ranking_shows_share_and_change(kit_home):
    [wood] = grid(visit(kit_home, "/parameters?library=kit&q=woo"), "rows")
    assert (wood["Callables"], wood["Share"], wood["Change"], wood["Since"]) == (
        "21",
        "66%",
        "+1",
        "1.0",
    )


def test_the_histogram_counts_as_the_cli_does(kit_home):
    lengths = sigmart.sql("signature_lengths", library="kit", home=kit_home)
    columns = find(panel(visit(kit_home, "/library?library=kit"), "lengths"), "column")
    drawn = {text(find(bar, "label")[0]): int(text(find(bar, "amount")[0])) for bar in columns}
    assert {k: v for k, v in drawn.items() if v} == {
        str(k): v for k, v in lengths["params", "callables"].rows()
    }


def test_a_callable_shows_its_signature_and_what_changed(kit_home):
    page = visit(kit_home, "/callable?name=kit.file")
    assert (
        text(find(page, "signature")[0])
        == "file(tol=0.1, safe=False, grit=80, fine=None, wood='oak')"
    )
    assert [text(node) for node in find(page, "changed")] == ["→ 80", "→ 'oak'"]


def test_keywords_are_listed_as_parameters_but_not_in_the_signature(tmp_path, home):
    code = "def send(timeout=5): ...\ndef get(url, **kw): send(**kw)"
    sigmart.run(write_files(tmp_path, {"web.py": code}) / "web.py", home=home)
    page = visit(home, "/callable?name=web.get")
    assert text(find(page, "signature")[0]) == "get(url, **kw)"
    last = grid(page, "params")[-1]
    assert (last["Parameter"], last["Keyword from"], last["Default"]) == (
        "timeout",
        "forwarding",
        "5",
    )


@pytest.mark.parametrize("name", ["sklearn.cluster.KMeans", "sklearn.svm.LinearSVC"])
def test_the_timeline_agrees_with_the_history(sample_home, name):
    history = sigmart.sql("default_history", name=name, home=sample_home).filter(public_name=name)
    timeline = sigmart.sql("default_timeline", name=name, home=sample_home)
    assert set(timeline["param", "release", "default"].rows()) == {
        (row["param"], row[end], row["value"] or "no default")
        for row in history.to_dicts()
        for end in ("first_seen", "last_seen")
    }


def test_the_page_in_the_docs_works_as_written(kit_home, monkeypatch):
    example = {}
    exec(
        (ROOT / "docs/internals/extending.md").read_text().split("```python\n")[-1].split("```")[0],
        example,
    )
    monkeypatch.setitem(all_pages(), "together", example["PAGE"])
    assert grid(visit(kit_home, "/together?library=kit"), "rows")


def test_two_libraries_are_compared_by_convention_and_not_diffed(kit_home):
    ids = dict(
        sigmart.sql("SELECT library, snapshot_id FROM current_snapshots", home=kit_home).rows()
    )
    page = visit(kit_home, f"/compare?old={ids['kit']}&new={ids['shed']}")
    assert [list(row.values()) for row in grid(page, "usual")] == [
        ["tol", "1e-05", "20 of 28", "0.5", "2 of 2"]
    ]
    assert "What changed" not in text(page)


def test_a_source_that_lacks_the_data_says_what_to_do(kit_home):
    assert "sigmart run" in text(panel(visit(kit_home, "/library?library=kit"), "annotations"))
    assert "does not contain the values" in text(
        panel(visit(kit_home, "/?library=lean"), "agreement")
    )


def test_a_missing_warehouse_says_what_to_do_and_each_run_shows_at_once(home, tmp_path):
    assert "sigmart run --sample" in text(visit(home, "/"))
    for teeth in ("8", "12"):
        sigmart.run(write_catalog(tmp_path / "a.json", {"kit.saw": {"teeth": teeth}}), home=home)
        assert counts(visit(home, "/parameter?param=teeth"), "defaults") == {teeth: 1}


@pytest.mark.parametrize(
    "query", ["DELETE FROM api", "COPY api TO 'out.csv'", "FROM read_text('x')"]
)
def test_the_console_refuses_writes_and_files(kit_home, tmp_path, query):
    [failure] = find(visit(kit_home, "/sql?" + urlencode({"q": query})), "failure")
    assert "refused" in text(failure)
    assert not list(tmp_path.iterdir())


def test_the_console_limits_rows_and_time(kit_home, monkeypatch):
    assert "10,000 rows, showing 1 to 20. The query has more" in text(
        visit(kit_home, "/sql?q=FROM+range(1000000000000)")
    )
    monkeypatch.setattr("sigmart_dashboards.pages.console.MAX_SECONDS", 0.1)
    endless = urlencode({"q": "SELECT sum(hash(range)) FROM range(1000000000000)"})
    assert "time limit" in text(visit(kit_home, f"/sql?{endless}"))


@pytest.mark.parametrize(
    ("share", "shown"),
    [(0, "0%"), (1e-6, "<0.1%"), (0.064, "6.4%"), (0.4, "40%"), (0.99999, ">99.9%"), (1, "100%")],
)
def test_a_share_is_never_rounded_to_all_or_nothing(share, shown):
    assert format_percent(share) == shown


def test_a_library_is_not_mixed_with_the_others_in_its_wheel(home, tmp_path):
    with zipfile.ZipFile(tmp_path / "kit-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("kit-1.0.dist-info/METADATA", "Name: kit\nVersion: 1.0\n")
        wheel.writestr("kit/__init__.py", "def saw(wood, tol=1): ...")
        wheel.writestr("helper/__init__.py", "def lift(tol=2): ...")
    catalog = write_catalog(tmp_path / "kit.json", {"kit.saw": {"tol": "3"}})
    sigmart.run(wheel.filename, catalog, home=home)
    assert sigmart.sql("param_defaults", param="tol", library="KIT", home=home).height == 1
    assert set(sigmart.sql("api", library="kit", home=home)["library"]) == {"kit"}
    page = visit(home, "/library?library=kit")
    assert "kit 1.0 (source) 2 named public parameters" in text(panel(page, "totals"))
    assert "Best available" in text(page)
    assert "helper" not in text(find(page, "panels")[0])


def test_an_alternative_name_is_counted_in_every_library_and_in_each_module(kit_home):
    assert "wood or" not in text(visit(kit_home, "/parameter?param=wood"))
    page = visit(kit_home, "/parameter?param=wood&rival=tol")
    assert bars(page, "rival_libraries") == {"kit": "21 to 30", "shed": "0 to 2", "lean": "0 to 1"}
    assert bars(page, "rival_modules") == {
        "kit.saws": "20 to 20",
        "kit": "1 to 3",
        "kit.drills": "0 to 7",
    }
    assert text(find(panel(page, "rival_modules"), "legend")[0]) == "both tol"
    shed = visit(kit_home, bar_link(page, "rival_libraries", "shed"))
    assert [row["Callable"] for row in grid(shed, "rival_rows")] == ["shed.hoe", "shed.rake"]


def test_a_parameter_shows_the_values_that_each_library_chooses(kit_home):
    libraries = panel(visit(kit_home, "/parameter?param=tol"), "libraries")
    assert list(map(text, find(libraries, "detail"))) == [
        "1e-05 (20), 1e-08 (7), 0.1 (1), None (1)",
        "0.5 (2)",
        "",
    ]


@pytest.mark.slow
def test_the_overview_does_not_look_for_changed_values_in_a_cache(home, tmp_path):
    write_mypy_module(tmp_path / "work" / ".mypy_cache", "kit", {"saw": ["tol"]})
    sigmart.run(tmp_path / "work" / ".mypy_cache", version="2", home=home)
    sigmart.run(
        write_catalog(tmp_path / "a.json", {"kit.saw": {"tol": "1"}}), version="1", home=home
    )
    page = visit(home, "/")
    assert "Defaults that changed" not in text(page)
    assert [row["Input"] for row in grid(visit(home, "/quality"), "inputs")] == [
        "work/.mypy_cache",
        "a.json",
    ]


def test_two_spellings_of_a_number_are_not_two_conventions(home, tmp_path):
    for library, tol, size in (("kit", "1", "2"), ("shed", "1.0", "3")):
        callables = {f"{library}.saw": {"tol": tol, "size": size}}
        write_catalog(tmp_path / f"{library}.json", callables)
    sigmart.run(tmp_path / "kit.json", tmp_path / "shed.json", home=home)
    assert [row["Parameter"] for row in grid(visit(home, "/compare"), "usual")] == ["size"]


def test_the_overview_says_what_is_loaded(mixed_home):
    rows = {row["Library"]: row for row in grid(visit(mixed_home, "/"), "contents")}
    assert list(rows["tool"].values())[1:] == [
        *("3", "1.0", "2.0", "2024-03-01", "4", "Python code, catalog")
    ]
    assert (rows["shed"]["Releases"], rows["shed"]["Read from"]) == (
        "\N{EN DASH}",
        "catalog, mypy cache",
    )
    assert {"cloud-auth", "cloud-store"} < rows.keys()


def test_compare_gives_the_place_the_notice_and_the_bump_as_the_diff_does(mixed_home):
    page = visit(mixed_home, "/compare?library=tool")
    changes = sigmart.diff("tool", "1.1", "2.0", all=True, home=mixed_home)
    assert counts(page, "bumps") == Counter(changes["bump"].drop_nulls())
    assert counts(page, "removals") == {"no": 2, "yes": 1}
    [row] = grid(visit(mixed_home, bar_link(page, "removals", "yes").split("#")[0]), "rows")
    [change] = changes.filter(was_deprecated=True).to_dicts()
    assert row["Name"] == "tool.Frame.append"
    assert row["Note"].split("; ")[-1] == "deprecated first"
    assert row["Location"] == f"{change['file']}:{change['line']}"
    assert "Version bump" not in text(visit(mixed_home, "/compare?library=shed"))


def test_a_bar_names_its_library_even_if_its_page_shows_only_one(kit_home, monkeypatch):
    chart = Bars("param", "callables", max_rows=1)
    page = Page("one", "", "", (Panel("top", "", Analysis("commonest_params"), chart),))
    monkeypatch.setitem(all_pages(), "one", page)
    assert bars(visit(kit_home, "/one"), "top") == {"tol kit": "30"}


@pytest.mark.parametrize(("scope", "count"), [("", "19"), ("&source=catalog", "2")])
def test_the_bar_of_the_pages_own_library_keeps_its_scope(mixed_home, scope, count):
    page = visit(mixed_home, f"/parameter?param=tol&library=tool{scope}")
    assert bars(page, "libraries")["tool"] == str(row_count(page, "rows")) == count


def test_the_search_has_no_wildcards(kit_home):
    found = [sigmart.sql("callable_search", q=q, home=kit_home).height for q in ("RAKE", "r_ke")]
    assert found == [1, 0]


def test_the_audit_page_lists_the_findings_of_the_audit(mixed_home):
    findings = sigmart.sql("audit_findings", library="tool", version="1.0", home=mixed_home)
    rows = grid(visit(mixed_home, "/audit?library=tool&version=1.0"), "rows")
    assert [row["Evidence"] for row in rows] == findings["evidence"].to_list()

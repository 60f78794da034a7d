import logging

import pytest

from sigmart_pipelines.config.input_specs import input_spec
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.writer import open_writer
from sigmart_pipelines.load.ingest import ingest
from sigmart_pipelines.load.summary import no_progress
from sigmart_pipelines.notify.summaries import announce
from sigmart_pipelines.notify.webhook import build_payload
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import Manifest, Snapshot
from sigmart_warehouse.lake.new_releases import announcement_key, new_releases
from tests.operations.helpers import contents, materialize
from tests.support import write_catalog


@pytest.mark.parametrize(
    ("known", "fresh", "expected"),
    [
        ("", "1.0", []),
        ("", "1.9 1.10 1.8", [("1.9", "1.10")]),
        ("1.0", "1.1 1.2", [("1.0", "1.1"), ("1.1", "1.2")]),
        ("1.0 2.0", "1.0.1", [("1.0", "1.0.1")]),
        ("1.0 2.0", "0.9 1.5", []),
        ("1.0 2.0", "2.0.0", []),
    ],
)
def test_which_releases_are_news(known, fresh, expected):
    versions = f"{known} {fresh}".split()
    snapshots = [Snapshot(v, "kit", "source", v, "", None, "", "", "", {}) for v in versions]
    manifest = Manifest(
        snapshots=snapshots, announced=[announcement_key("kit", v) for v in known.split()]
    )
    assert [(release.previous, release.version) for release in new_releases(manifest)] == expected


@pytest.fixture
def kit_2(tmp_path):
    return write_catalog(tmp_path / "kit-2.json", {"kit.saw": {"teeth": "'<!all>'"}})


def test_the_summary_is_in_the_runs_metadata(loaded, kit_2):
    settings = Settings(inputs=(input_spec(kit_2, version="2.0"),))
    [news] = materialize(loaded, settings).asset_materializations_for_node("sigmart__release_news")
    assert news.metadata["summary"].value.splitlines()[:2] == [
        "kit 2.0 against 1.0: 0 breaking, 1 silent, 0 other changes",
        "- kit.saw(teeth): default changed from 8 to '<!all>'",
    ]


def test_news_waits_for_the_webhook_and_is_posted_once(
    loaded, cli, kit_2, pen, service, monkeypatch, caplog
):
    monkeypatch.setenv("SIGMART_WEBHOOK", f"{service.address}/s3cret")
    monkeypatch.setattr("sigmart_pipelines.notify.webhook.BACKOFF_SECONDS", 0)
    caplog.set_level(logging.DEBUG)
    service.status = 503
    failed = cli("run", kit_2, "--version", "2.0")
    assert (failed.status, "HTTP 503" in failed.err, service.posts) == (0, True, [])

    service.status = 200
    posted = cli("run", kit_2, "--version", "2.0")
    cli("run", pen)
    [post] = service.posts
    assert (post["old_version"], post["new_version"], post["counts"]["silent"]) == ("1.0", "2.0", 1)
    assert (post["changes"][0]["new"], "&lt;!all&gt;" in post["text"]) == ("'<!all>'", True)
    assert "s3cret" not in failed.err + posted.err + caplog.text
    assert not any(b"s3cret" in data for data in contents(loaded).values())


def test_a_large_summary_is_shortened_and_a_refused_one_blocks_no_other(home, tmp_path, service):
    for version in (1, 2):
        params = {f"p{n}": repr(f"{version}é" * 1000) for n in range(100)}
        names = {"awl.f": {"a": str(version)}, "ink.f": {"a": str(version)}, "kit.f": params}
        path = write_catalog(tmp_path / f"{version}.json", names)
        specs = [input_spec(path, name[:3], f"{version}.0") for name in names]
        with open_writer(Home(home), Settings()) as writer:
            ingest(writer.lake, specs, Settings(), no_progress)
    with open_writer(Home(home), settings := Settings(webhook=service.address)) as writer:
        writer.compare_releases(writer.lake.manifest())
        service.is_too_large = lambda body: len(body) > 28_000 or b"awl" in body or b"ink.f" in body
        _, [problem] = announce(writer.home, settings)
    assert "awl 2.0 could not be delivered (HTTP 413)" in problem.message
    ink, kit = service.posts
    assert (ink["text"], ink["changes"]) == (
        "ink 2.0 against 1.0: 0 breaking, 1 silent, 0 other changes",
        [],
    )
    assert (kit["counts"]["silent"], kit["changes"][0]["new"][-3:]) == (100, "...")
    assert [release.library for release in new_releases(writer.lake.manifest())] == ["awl"]


@pytest.mark.parametrize(
    ("address", "keys"),
    [
        ("https://hooks.slack.com/services/x", "text library"),
        ("https://discord.com/api/webhooks/1/x", "content allowed_mentions"),
        ("https://discord.com/api/webhooks/1/x/slack", "text library"),
        ("https://notdiscord.com/x", "text library"),
        ("https://chat.googleapis.com/v1/spaces/x/messages?key=y", "text"),
        ("https://prod-1.westus.logic.azure.com:443/workflows/x", "text type attachments library"),
    ],
)
def test_each_service_gets_the_shape_that_it_accepts(address, keys):
    assert list(build_payload(address, "kit 2.0", {"library": "kit"})) == keys.split()

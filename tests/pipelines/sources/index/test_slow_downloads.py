import time
from contextlib import suppress

from tests.operations.fixtures import Handler


def test_a_download_that_trickles_shows_progress_and_ends_at_its_deadline(
    tmp_path, cli, service, monkeypatch
):
    def trickle(handler, status, body=b""):
        if not (handler.command == "GET" and handler.path.endswith(".whl")):
            return answer(handler, status, body)
        handler.send_response(200)
        handler.end_headers()
        with suppress(OSError):
            for _ in range(200):
                handler.wfile.write(b"x")
                time.sleep(0.05)
        return None

    answer = Handler.answer
    monkeypatch.setattr(Handler, "answer", trickle)
    monkeypatch.setattr("sigmart_pipelines.sources.index.downloads.REPORT_SECONDS", 0.2)
    (tmp_path / "sigmart.toml").write_text("limits.download_seconds = 1")
    service.release("saw", "1.0", "def cut(): ...")
    result = cli("run", "saw==1.0")
    assert result.status == 2
    assert "Fetching saw-1.0-py3-none-any.whl: 0.0 MB" in result.err
    assert "did not arrive within download_seconds = 1" in result.err


def test_releases_are_read_while_another_still_downloads(cli, home, service, monkeypatch):
    read_by_then = []

    def hold_back(handler, status, body=b""):
        if handler.command == "GET" and "saw-1.0" in handler.path:
            deadline = time.monotonic() + 60
            while not any(home.glob("lake/snapshots/*")) and time.monotonic() < deadline:
                time.sleep(0.05)
            read_by_then.extend(home.glob("lake/snapshots/*"))
        return answer(handler, status, body)

    answer = Handler.answer
    monkeypatch.setattr(Handler, "answer", hold_back)
    monkeypatch.setattr("sigmart_pipelines.sources.index.threads._GATHERING_SECONDS", 0.05)
    for name in ("saw", "axe", "awl"):
        service.release(name, "1.0", "def cut(): ...")
    assert cli("run", "--workers", "1", "saw==1.0", "axe==1.0", "awl==1.0").status == 0
    assert read_by_then
    assert len(cli("sql", "FROM snapshots", "--format", "json").json()) == 3

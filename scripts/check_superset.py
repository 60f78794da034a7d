"""Import the bundle into a real Superset, and check in Chromium that it shows sigmart's numbers.

    python scripts/check_superset.py HOME WORK_FOLDER

Superset is installed into WORK_FOLDER/superset (about 700 MB) unless it is there already. It
listens on loopback only. The screenshot is left in WORK_FOLDER. HOME needs two dated releases of
each library, as the sample has.
"""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, Route, expect, sync_playwright

import sigmart
from sigmart import superset
from sigmart_dashboards.superset.charts import ROWS

REQUIREMENTS = ["apache-superset[duckdb]==6.1.*", "rich", "cachetools", "flask-caching<2.4"]
# The policy stops a tracking pixel that SCARF_ANALYTICS=false does not.
CONFIG = """
SECRET_KEY = {key!r}
TALISMAN_CONFIG = {{
    "content_security_policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'",
    "force_https": False,
    "session_cookie_secure": False,
}}
"""


def install(environment: Path) -> Path:
    program = environment / "bin" / "superset"
    if not program.exists():
        uv = [sys.executable, "-m", "uv"]
        subprocess.run([*uv, "venv", "--python", sys.executable, environment], check=True)
        subprocess.run([*uv, "pip", "install", "--python", environment, *REQUIREMENTS], check=True)
    return program


@contextmanager
def run_superset(program: Path, folder: Path, bundle: Path, password: str) -> Iterator[str]:
    """Start a new Superset with the bundle imported, and yield its URL."""
    config = folder / "config.py"
    config.write_text(CONFIG.format(key=secrets.token_hex(32)))
    environment = os.environ | {
        "SUPERSET_HOME": str(folder),
        "SUPERSET_CONFIG_PATH": str(config),
        "SCARF_ANALYTICS": "false",
        "PYTHONPATH": "",
    }
    user = ["--username=admin", "--firstname=A", "--lastname=B", "--email=admin@example.invalid"]
    importing = ["import-dashboards", "-p", str(bundle), "-u", "admin"]
    for step in (
        ["db", "upgrade"],
        ["fab", "create-admin", *user, f"--password={password}"],
        ["init"],
        importing,
        importing,
    ):
        done = subprocess.run([program, *step], env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"superset {step[0]} failed:\n{done.stderr[-3000:]}")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "run", "--host", "127.0.0.1", "--port", str(port), "--with-threads"]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            while not _is_listening(port):
                if server.poll() is not None:
                    sys.exit((folder / "server.log").read_text()[-3000:])
                time.sleep(1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def open_dashboard(page: Page, address: str, password: str) -> None:
    page.goto(f"{address}/login/")
    page.fill("#username", "admin")
    page.fill("#password", password)
    page.keyboard.press("Enter")
    page.wait_for_url("**/welcome/")
    page.goto(f"{address}/superset/dashboard/1/")
    drawn = page.locator(".slice_container").filter(has=page.locator("canvas, table, .header-line"))
    expect(drawn).to_have_count(sum(map(len, ROWS)), timeout=180_000)


def read_table(page: Page, title: str) -> list[list[str]]:
    rows = page.locator(f'[data-test-chart-name="{title}"] tbody tr').all()
    return [row.locator("td").all_text_contents() for row in rows]


def compare(page: Page, home: Path) -> None:
    """Assert that the open dashboard shows the same numbers as sigmart's analyses."""
    findings = sigmart.sql("headline_findings", home=home).drop_nulls("param")
    library, param = findings.select("library", "param").row(0)
    defaults = sigmart.sql("param_defaults", param=param, library=library, home=home).to_dicts()
    expected = {row["value"] or row["state"]: f"{row['callables']:,}" for row in defaults}
    shown = {row[0]: row[1] for row in read_table(page, "Count of each default")}
    assert shown == expected, f"Superset shows {shown}, sigmart {expected}"
    print(f"{library}, {param}: {shown}")

    [totals] = sigmart.sql("warehouse_totals", library=library, home=home).to_dicts()
    counts = {
        "Callables": totals["callables"],
        "Parameters": totals["params"],
        "Callables with the parameter": defaults[0]["of_callables"],
    }
    for title, count in counts.items():
        expect(page.locator(f'[data-test-chart-name="{title}"] .header-line')).to_have_text(
            f"{count:,}"
        )
    print(counts)

    commonest = read_table(page, "Commonest default in each library")
    for name, used_in, count, value, _ in commonest[:10]:
        known = sigmart.sql("param_defaults", param=name, library=used_in, home=home)
        known = known.drop_nulls("value")
        assert [count, value] == [f"{known['callables'].sum():,}", known["value"][0]], name
    print(f"commonest defaults: {commonest[0]} and others")

    counts = sigmart.sql("dated_counts", library=library, home=home).to_dicts()
    changed = {row["changed_in"]: f"{row['breaking']:,}" for row in counts if row["breaking"]}
    releases = read_table(page, "Changes in each release")
    listed = {row[1]: row[2] for row in releases if row[2] != "0"}
    assert listed == changed, f"Superset shows {listed}, sigmart {changed}"
    print(f"breaking changes: {listed}")
    expect(page.locator(".slice_container").locator("img, td b")).to_have_count(0)


def main(home: Path, work: Path) -> None:
    program = install(work / "superset")
    password = secrets.token_hex(12)
    outside: list[str] = []

    def refuse(route: Route) -> None:
        outside.append(route.request.url)
        route.abort()

    with tempfile.TemporaryDirectory(dir=work) as folder, sync_playwright() as playwright:
        bundle = superset(Path(folder, "bundle.zip"), home=home)
        with run_superset(program, Path(folder), bundle, password) as address:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1500, "height": 4200})
            page.set_default_timeout(120_000)
            page.route(re.compile(f"^(?!{re.escape(address)}/)"), refuse)
            try:
                open_dashboard(page, address, password)
                compare(page, home)
            finally:
                page.screenshot(path=work / "superset.png")
    assert not outside, f"requests to other hosts: {outside}"
    print("Superset shows the same numbers.")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))

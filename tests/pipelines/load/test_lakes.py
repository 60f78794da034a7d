"""Another home's lake as an input, and as a mirror."""

import hashlib
import io
import shutil
import subprocess
import time
from contextlib import contextmanager
from dataclasses import replace

import polars as pl
import pytest

import sigmart
from sigmart_pipelines.config.input_specs import input_spec
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.ticks import Watcher, scheduled_work
from sigmart_pipelines.load.ingest import ingest
from sigmart_pipelines.load.summary import no_progress
from sigmart_pipelines.readers.versions import VERSIONS
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import ListedRelease, TableFile
from sigmart_warehouse.lake.s3 import S3Store
from sigmart_warehouse.lake.store import FolderStore
from tests.operations.helpers import contents, defaults
from tests.support import free_port, is_listening, rows, wait_for, write_files, write_wheel
from tests.warehouse.lake.buckets import flaky_s3
from tests.warehouse.lake.test_migrations import RELEASED, unpack

ALL = ["ink 1.0", "kit 1.0", "kit 2.0", "kitgen 2.0"]
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log access.log; gzip on; gzip_types *;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    server {{
        listen 127.0.0.1:{port};
        location /lake/ {{ alias {lake}/; }}
        location /moved/ {{ rewrite ^/moved/(.*) /lake/$1 redirect; }}
        location /private/ {{ alias {lake}/; auth_basic lake; auth_basic_user_file logins; }}
    }}
}}
"""


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """A home with three releases, one of which has two libraries, and a usage scan."""
    folder = tmp_path_factory.mktemp("team")
    wheels, home = folder / "wheels", folder / "home"
    write_wheel(wheels, "ink", "1.0", {"ink.py": "def blot(size=2): ..."})
    write_wheel(wheels, "kit", "1.0", {"kit.py": "def saw(teeth=8): ..."})
    write_wheel(wheels, "kit", "2.0", {"kit.py": "def saw(teeth=9): ...", "kitgen.py": "X = 1"})
    listed = [ListedRelease(f"{major}.0", f"202{major}-01-01T00:00:00", False) for major in (1, 2)]
    sigmart.run(wheels, home=home)
    Lake.of(Home(home)).commit(lambda manifest: manifest.with_listings({"kit": listed}))
    project = write_files(folder / "project", {"app.py": "import kit\nkit.saw(3)"})
    sigmart.usage(project, against=("kit", "1.0"), home=home)
    return home


@pytest.fixture
def lake(team, tmp_path):
    return shutil.copytree(team / "lake", tmp_path / "shared")


def load(home, location, library=None, **settings):
    """Load into the lake alone, which is quick. Returns the releases there, and the errors."""
    own, spec = Lake.of(Home(home)), input_spec(location, library)
    summary = ingest(own, [spec], Settings(**settings), no_progress)
    loaded = sorted(f"{one.library} {one.version}" for one in own.manifest().snapshots)
    return loaded, " ".join(problem.message for problem in summary.rejected)


def edit(lake, change):
    """Replace ink's entry in the manifest."""
    other = Lake(FolderStore(lake))
    manifest = other.manifest()
    snapshots = [change(one) if one.library == "ink" else one for one in manifest.snapshots]
    other.append(replace(manifest, number=manifest.number + 1, snapshots=snapshots))


def file_of(lake, table):
    [ink] = [one for one in Lake(FolderStore(lake)).manifest().snapshots if one.library == "ink"]
    return lake / ink.file_key(table)


def forge(lake, table, change):
    """Change one of ink's tables, and make the manifest agree with it."""
    frame, buffer = change(pl.read_parquet(file_of(lake, table))), io.BytesIO()
    frame.write_parquet(buffer)
    file_of(lake, table).write_bytes(data := buffer.getvalue())
    listed = TableFile(frame.height, len(data), hashlib.sha256(data).hexdigest())
    edit(lake, lambda ink: replace(ink, files=ink.files | {table: listed}))


@contextmanager
def nginx(lake, folder):
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("needs nginx")
    port = free_port()
    write_files(folder, {"nginx.conf": NGINX.format(port=port, lake=lake)})
    (folder / "logins").write_text("reader:{PLAIN}s3cret\n")
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(lambda: process.poll() is not None or is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_a_copy_has_the_same_rows_and_history_but_no_scan(team, lake, home, cli):
    before = contents(lake)
    assert sigmart.run(lake, dry_run=True, home=home).planned["action"].to_list() == ["copy"] * 4
    assert cli("run", lake).status == 0
    for table in ("snapshots", "api", "changes", "releases"):
        query = f"FROM {table} ORDER BY ALL"
        assert rows(home, query) == rows(team, query) != []
    assert (len(rows(team, "FROM usage_scans")), rows(home, "FROM usage_scans")) == (1, [])
    assert not any(b"app.py" in data for data in contents(home / "lake").values())
    assert (cli("verify").status, contents(lake)) == (0, before)
    assert "Nothing changed: the warehouse is up to date" in cli("run", lake).err


def test_a_home_is_told_apart_from_its_lake(team, cli):
    assert f"name {team}/lake." in cli("run", team).err


def test_a_library_can_be_chosen_and_only_new_snapshots_are_read(lake, home):
    assert "has no library kti" in load(home, lake, "kti")[1]
    assert load(home, lake, "ink") == (["ink 1.0"], "")
    file_of(lake, "params").unlink()
    assert load(home, lake) == (ALL, "")


def test_a_lake_without_its_warehouse_says_to_rebuild(team, home, cli):
    shutil.copytree(team / "lake", home / "lake")
    assert "Run `sigmart rebuild`" in cli("sql", "FROM api").err


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_a_lake_of_an_earlier_format_is_converted_with_a_warning(tmp_path, home, version):
    unpack(version, tmp_path / "old")
    result = sigmart.run(tmp_path / "old/home/lake", home=home)
    assert (defaults(home), result.rejected) == (RELEASED, [])
    assert "another version of sigmart read" in result.warnings[0]


def link_out(lake):
    file_of(lake, "params").rename(outside := lake.parent / "outside")
    file_of(lake, "params").symlink_to(outside)


def with_column(table, **column):
    return lambda lake: forge(lake, table, lambda frame: frame.with_columns(**column))


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda lake: file_of(lake, "params").unlink(), "params.parquet is missing"),
        (lambda lake: file_of(lake, "params").write_bytes(b"PAR1"), "does not have the hash"),
        (link_out, "is not a file within it"),
        (with_column("params", position=pl.lit("0")), "no column params.position of type String"),
        (with_column("params", extra=1), "no column params.extra"),
        (with_column("params", library=pl.lit("kit")), "rows of another snapshot"),
        (with_column("callables", callable_id=pl.lit("x")), "rows of another snapshot"),
        (with_column("params", name=pl.lit(None, pl.String), module=None), "cannot be copied"),
        (lambda lake: forge(lake, "params", lambda rows: rows.vstack(rows)), "repeated keys"),
        (lambda lake: forge(lake, "snapshots", pl.DataFrame.clear), "one row in snapshots"),
        (
            lambda lake: edit(
                lake, lambda ink: replace(ink, files={"../x": ink.files["params"], **ink.files})
            ),
            "is not a table",
        ),
    ],
)
def test_a_bad_snapshot_is_rejected_alone(lake, home, harm, cause):
    harm(lake)
    loaded, errors = load(home, lake)
    assert loaded == ALL[1:]
    assert cause in errors


@pytest.mark.parametrize(
    "fields",
    [
        {"folder": "snapshots/../../outside"},
        {"folder": "/tmp"},
        {"snapshot_id": "../../escaped"},
        {"version": "one"},
        {"library": 3},
        {"released_at": "soon"},
    ],
)
def test_a_manifest_that_sigmart_would_not_write_is_refused(lake, home, fields):
    edit(lake, lambda ink: replace(ink, **fields))
    loaded, errors = load(home, lake)
    assert (loaded, "its manifest is missing or damaged" in errors) == ([], True)


@pytest.mark.parametrize(
    ("limit", "texts"),
    [
        ("file_mb", [hashlib.shake_128().hexdigest(1_500_000)]),
        ("expanded_mb", ["x" * 2_000_000]),
        ("expanded_mb", ["x"] * 100_000),
    ],
    ids=["file", "text", "rows"],
)
def test_limits_apply_and_a_rejected_snapshot_is_tried_again(lake, home, limit, texts):
    text = pl.DataFrame({"message": texts})
    note = {"origin": pl.lit(""), "severity": pl.lit("info"), "code": pl.lit("note")}
    own = pl.read_parquet(file_of(lake, "snapshots"))["snapshot_id", "library", "version", "source"]
    forge(lake, "diagnostics", lambda _: own.join(text, how="cross").with_columns(**note))
    assert f"exceeds the limit {limit} = 1" in load(home, lake, limits=Limits(**{limit: 1}))[1]
    assert load(home, lake) == (ALL, "")


def test_a_lake_behind_nginx(lake, home, tmp_path, monkeypatch):
    with nginx(lake, tmp_path / "nginx") as server:
        assert "redirects to another address" in load(home, f"{server}/moved")[1]
        assert "there is no lake here" in load(home, f"{server}/lake/snapshots")[1]
        assert "refused access (HTTP 401)" in load(home, f"{server}/private")[1]
        (tmp_path / "netrc").write_text("machine 127.0.0.1 login reader password s3cret")
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
        assert load(home, f"{server}/private/", "ink") == (["ink 1.0"], "")
        assert load(tmp_path / "other", "kit==1.0", mirror=f"{server}/lake") == (["kit 1.0"], "")

        settings = Settings(inputs=(input_spec(f"{server}/lake").as_configured(),))
        assert scheduled_work(Home(home), settings, time.time()).releases == [*settings.inputs]
        assert load(home, f"{server}/lake") == (ALL, "")
        assert scheduled_work(Home(home), settings, time.time()).releases == []
    # The sensor never waits for a server.
    assert Watcher(None).poll(Home(home), settings, time.time()).releases == []
    monkeypatch.setenv("PIP_RETRIES", "0")
    loaded, errors = load(home, f"{server}/lake")
    assert (loaded, "cannot be reached" in errors) == (ALL, True)


def test_a_lake_on_s3(lake, home, tmp_path, monkeypatch):
    with flaky_s3() as s3:
        for name, value in s3.environment.items():
            monkeypatch.setenv(name, value)
        address = s3.new_lake()
        assert "there is no lake here" in load(home, address)[1]
        bucket = Lake(S3Store(address, FolderStore(tmp_path / "copies")))
        ingest(bucket, [input_spec(lake, "ink")], Settings(), no_progress)
        assert load(home, address) == (["ink 1.0"], "")
        assert load(tmp_path / "other", "ink==1.0", "ink", mirror=address) == (["ink 1.0"], "")


def test_an_address_may_hold_no_secret(cli):
    result = cli("run", "https://reader:s3cret@127.0.0.1/lake")
    assert (result.status, ".netrc" in result.err, "s3cret" in result.err) == (2, True, False)


@pytest.mark.slow
def test_diff_and_impact_take_their_releases_from_the_mirror(lake, tmp_path, cli, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    (tmp_path / "sigmart.toml").write_text('mirror = "shared"')
    [change] = cli("diff", "kit", "1.0", "2.0", "--format", "json").json()
    assert (change["old"], change["new"]) == ("8", "9")
    (tmp_path / "sigmart.toml").unlink()
    monkeypatch.setenv("SIGMART_MIRROR", str(lake))
    project = write_files(tmp_path / "project", {"app.py": "import kit\nkit.saw()"})
    found = cli("impact", project, "--upgrade", "kit", "1.0", "2.0", home=tmp_path / "other")
    assert "app.py:2" in found.out


@pytest.mark.slow
def test_the_index_provides_what_the_mirror_cannot(lake, tmp_path, service, monkeypatch, caplog):
    def is_fetched(requirement, mirror=lake):
        home = tmp_path / f"home-{len(list(tmp_path.iterdir()))}"
        assert load(home, requirement, mirror=str(mirror))[1] == ""
        return "/" not in Lake.of(Home(home)).manifest().snapshots[0].origin

    for name, version in [("ink", "1.0"), ("kit", "1.0"), ("kit", "2.0"), ("kit", "3.0")]:
        service.release(name, version, "def f(): ...")
    assert load(tmp_path / "whole", "kit==2", mirror=str(lake)) == (ALL[2:], "")
    assert [is_fetched("kit<2"), is_fetched("kit"), caplog.text] == [False, True, ""]
    # A lake that has only one library of a wheel does not have the release.
    load(tmp_path / "part", lake, "kitgen")
    assert is_fetched("kit==2.0", tmp_path / "part" / "lake")
    load(tmp_path / "copy", tmp_path / "part" / "lake")
    assert is_fetched("kit==2.0", tmp_path / "copy" / "lake")
    load(tmp_path / "copy", lake)
    assert load(tmp_path / "2", "kit==2", mirror=str(tmp_path / "copy" / "lake")) == (ALL[2:], "")
    file_of(lake, "params").write_bytes(b"")
    assert is_fetched("ink==1.0")
    assert is_fetched("kit==1.0", tmp_path / "missing")
    assert caplog.text.count("The mirror failed") == 2
    monkeypatch.setitem(VERSIONS, "source", 99)
    assert is_fetched("kit==1.0")

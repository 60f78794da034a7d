"""The package as users get it, outside the checkout."""

import json
import subprocess
import sys

import pytest

from scripts.public_surface import public_sql
from sigmart_warehouse.query.macro_calls import call
from tests.support import ROOT, rows

pytestmark = pytest.mark.slow
UV = [sys.executable, "-m", "uv", "--quiet"]


def environment(folder, *requirements):
    subprocess.run([*UV, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*UV, "pip", "install", "--python", folder, *requirements], check=True)
    return folder / "bin"


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_sample_loads_in_a_clean_environment(tmp_path, route):
    if route == "wheel":
        subprocess.run([*UV, "build", "--out-dir", tmp_path, ROOT], check=True)
        [package] = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("needs a git checkout")
    pins = ["--constraint", ROOT / "requirements.lock"]
    sigmart = environment(tmp_path / "env", package, *pins) / "sigmart"
    subprocess.run([sigmart, "run", "--sample"], check=True)
    found = json.loads(subprocess.check_output([sigmart, "status", "--format", "json"]))
    assert {row["library"] for row in found} == {"sklearn"}
    for command in ("init", "report"):  # these need files that are not Python
        subprocess.run([sigmart, command], check=True)


OLD_CLIENT = """
import duckdb, sys
db = duckdb.connect(sys.argv[1], read_only=True, config={"autoinstall_known_extensions": False})
db.execute("SET enable_progress_bar = false")
for source in sys.argv[2:]:
    print(db.sql(f"SELECT count(*) FROM (SELECT * FROM {source})").fetchall()[0][0])
"""


def test_the_oldest_supported_duckdb_reads_every_view_and_analysis(tmp_path, sample_home):
    ids = "SELECT snapshot_id FROM snapshots WHERE source = 'source' ORDER BY version_key"
    (old,), (new,) = rows(sample_home, ids)
    examples = {"param": "tol", "library": "sklearn", "name": "sklearn.cluster.KMeans"}
    examples |= {"id": new, "old_id": old, "new_id": new}
    sources = [
        call(file.name, {name: examples.get(name, "") for name in file.required_arguments})
        for file in public_sql()
    ]
    python = environment(tmp_path / "env", "duckdb==1.4.2") / "python"
    command = [python, "-c", OLD_CLIENT, sample_home / "warehouse.duckdb", *sources]
    counts = [int(line) for line in subprocess.check_output(command).split()]
    assert counts == [len(rows(sample_home, f"FROM {source}")) for source in sources]

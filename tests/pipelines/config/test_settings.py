import re

import pytest

from sigmart import SigmartError, dagster_definitions
from sigmart_pipelines.config.settings import ConfigFile, Schedule, Settings
from sigmart_pipelines.load.plan.configured_inputs import expand_globs
from sigmart_warehouse.core.toml_file import keys_by_table
from sigmart_warehouse.lake.manifest import InputSpec
from tests.support import ROOT, write_files

FULL = """\
inputs = ["./dumps", "pandas >= 2.0", { path = "torch", library = "torch", version = "2.6" }]
exclude = ["kit.vendored"]
workers = 3
[schedule]
cron = "30 7 * * mon-fri"
timezone = "Europe/Paris"
[limits]
file_mb = 5
"""


def read(folder, text, encoding="utf-8"):
    folder.mkdir(exist_ok=True)
    (folder / "sigmart.toml").write_bytes(text.encode(encoding))
    return Settings.read(folder / "sigmart.toml")


def test_paths_are_relative_to_the_file(tmp_path):
    settings = read(tmp_path / "team", FULL)
    assert settings.inputs == (
        InputSpec(str(tmp_path / "team" / "dumps")),
        InputSpec("pandas>=2.0"),
        InputSpec(str(tmp_path / "team" / "torch"), "torch", "2.6"),
    )
    assert settings.schedule == Schedule("30 7 * * mon-fri", "Europe/Paris")
    assert (settings.exclude, settings.workers) == (("kit.vendored",), 3)
    assert settings.limits.file_mb == 5


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_a_file_as_editors_save_it_means_the_same(tmp_path, encoding, newline):
    assert read(tmp_path, FULL.replace("\n", newline), encoding) == read(tmp_path, FULL)


def test_a_requirement_stays_one_beside_a_folder_of_its_name(tmp_path):
    (tmp_path / "pandas").mkdir()
    assert read(tmp_path, '[[inputs]]\nrequirement = "pandas"').inputs == (InputSpec("pandas"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('input = ["a"]', "input is not a known key. Did you mean inputs?"),
        ('[shedule]\ncron = "@daily"', "Did you mean schedule?"),
        ('[schedule]\ntime_zone = "UTC"', "schedule.time_zone is not a known key. Did you"),
        ('cron = "@daily"', "Put cron under [schedule]"),
        ('[schedule]\ninputs = ["a"]', "Put inputs above the first [table]"),
        ('inputs = [{ path = "a", libary = "b" }]', "inputs[1].libary is not a known key"),
        ('inputs = ["./a", { path = "b", version = 1.10 }]', "inputs[2].version must be text"),
        (
            'inputs = [{ path = "a", version = "newest" }]',
            "inputs[1] is not valid: newest: not a PEP",
        ),
        ('inputs = [{ library = "a" }]', "inputs[1] needs either path or requirement"),
        ("inputs = [3]", "inputs[1] must be text"),
        ('inputs = [""]', "inputs[1] is empty"),
        ('releases = "every"', "releases cannot be 'every'"),
        ('[schedule]\nreleases = "all"', "Put releases above the first [table]"),
        ("workers = 0", "workers must be at least 1"),
        ("workers = true", "workers must be a whole number"),
        ('schedule = "@daily"', "schedule must be a table"),
        ('[schedule]\ntimezone = "Europe/Pariss"', "Did you mean Europe/Paris?"),
        ("[limits]\nfile_mbs = 3", "Did you mean file_mb?"),
        ('lake = "/data"', "lake is not an S3 address"),
        ('inputs = ["C:\\dumps"]', "not valid TOML"),
    ],
)
def test_an_error_names_the_key_and_the_remedy(tmp_path, text, message):
    with pytest.raises(SigmartError, match=re.escape(message)) as raised:
        read(tmp_path, text)
    assert raised.value.subject == str(tmp_path / "sigmart.toml")


def test_the_webhook_is_in_no_message(tmp_path):
    assert "s3cret" not in repr(read(tmp_path, '[news]\nwebhook = "https://a.example/s3cret"'))
    with pytest.raises(SigmartError, match="not a web address") as raised:
        read(tmp_path, '[news]\nwebhook = "a.example/s3cret"')
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    "cron",
    ["*/15 * * * *", "0 6 1,15 jan-jun 0", "0 0 L * *", "5 4 * * 1#2", "@daily", "@annually"],
)
def test_a_cron_line_that_dagster_can_run_is_accepted(tmp_path, cron):
    read(tmp_path, f'schedule.cron = "{cron}"')
    assert dagster_definitions().schedules[0].cron_schedule == cron


@pytest.mark.parametrize("cron", ["0 25 * * *", "* * *", "0 0 30,31 2 *", "0 0 1 * 1#5"])
def test_serve_refuses_a_cron_line_that_is_wrong_or_matches_no_date(tmp_path, cli, home, cron):
    read(tmp_path, f'schedule.cron = "{cron}"')
    result = cli("serve")
    assert (result.status, home.exists()) == (2, False)
    assert f"sigmart.toml: schedule.cron is not valid, or matches no date ({cron})" in result.err


def test_init_writes_the_defaults_and_never_overwrites(tmp_path, cli):
    assert cli("init").status == 0
    path = tmp_path / "sigmart.toml"
    assert Settings.read(path) == Settings(path)
    uncommented = re.sub(r'(?m)^( *)# (?=["{]|\w+ = )', r"\1", path.read_text())
    assert len(read(tmp_path, uncommented).inputs) == 7
    assert (cli("init").status, path.read_text()) == (2, uncommented)


def test_every_key_is_in_the_template_and_the_manual(tmp_path, cli):
    cli("init")
    manual = (ROOT / "docs/reference/configuration.md").read_text()
    tables = keys_by_table(ConfigFile)
    del tables["inputs"]  # the manual shows their keys by example
    for table, keys in tables.items():
        for key in set(keys) - tables.keys():
            assert f"{key} = " in (tmp_path / "sigmart.toml").read_text()
            assert table == "limits" or f"`{'.'.join(filter(None, [table, key]))}`" in manual


def test_globs_start_from_what_exists_and_leave_homes_alone(tmp_path):
    files = ["a.json", "sub/b.json", "sub/b.txt", "data/warehouse.lock", "data/lake/1.json"]
    folder = write_files(tmp_path / "team [x]", dict.fromkeys(files, ""))
    specs = expand_globs(read(folder, 'inputs = ["**/*.json", "later/*.json"]').inputs)
    assert [spec.location for spec in specs] == [str(folder / file) for file in files[:2]]

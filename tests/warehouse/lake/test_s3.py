import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake import s3 as s3_module
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import IngestRecord, InputSpec
from tests.warehouse.lake.buckets import flaky_s3


@pytest.fixture(scope="module")
def server():
    with flaky_s3() as running:
        yield running


@pytest.fixture
def s3(server, monkeypatch):
    server.failures = server.lost_answers = server.conflicts = server.resets = 0
    server.is_elsewhere = False
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    return server


@pytest.fixture
def store(s3, home):
    return Lake.of(Home(home, s3.new_lake())).store


def test_a_key_is_created_once(store):
    assert store.create("a/one", b"first")
    assert not store.create("a/one", b"second")
    assert store.create("ab/two", b"")
    assert (store.keys("a"), store.read("a/one")) == (["a/one"], b"first")
    [copy] = store.local_paths(["a/one"])
    assert copy.read_bytes() == b"first"
    store.delete("a/one")
    assert not copy.exists()
    with pytest.raises(FileNotFoundError):
        store.read("a/one")


def test_a_write_whose_answer_is_lost_counts_as_done(s3, store):
    s3.failures, s3.lost_answers = 2, 1
    assert store.create("one", b"data")
    assert (s3.failures, s3.lost_answers) == (0, 0)


@pytest.mark.parametrize("trouble", ["conflicts", "resets"])
def test_a_write_that_s3_leaves_open_is_sent_again(s3, store, trouble):
    setattr(s3, trouble, 2)
    assert store.create("one", b"data")
    assert (getattr(s3, trouble), store.read("one")) == (0, b"data")


def test_a_conflict_that_lasts_is_an_error(s3, store, monkeypatch):
    monkeypatch.setattr(s3_module, "PATIENCE", timedelta(seconds=0))
    s3.conflicts = 99
    with pytest.raises(SigmartError, match="409"):
        store.create("one", b"data")


def test_a_bucket_in_another_region_is_called_so(s3, store):
    s3.is_elsewhere = True
    with pytest.raises(SigmartError, match="AWS_REGION"):
        store.keys("manifests")


def test_a_listing_goes_past_its_first_page_under_any_prefix(s3, home, monkeypatch):
    monkeypatch.setenv("MOTO_S3_DEFAULT_MAX_KEYS", "2")
    store = Lake.of(Home(home, f"{s3.new_lake()}/größe a+b=100%")).store
    keys = [f"a/{number}" for number in range(5)]
    for key in keys:
        store.create(key, b"")
    assert store.keys("a") == keys


def test_writers_that_race_lose_nothing(store):
    def commit(name):
        record = IngestRecord(InputSpec(name), "", {}, [])
        Lake(store).commit(lambda old: replace(old, records=[*old.records, record]))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(commit, "abcdef"))
    assert sorted(snapshot.input.location for snapshot in Lake(store).manifest().records) == list(
        "abcdef"
    )


def test_failures_are_explained(s3, store, home, monkeypatch):
    monkeypatch.setattr(s3_module, "PATIENCE", timedelta(seconds=0))
    with pytest.raises(SigmartError, match=r"NoSuchBucket"):
        Lake.of(Home(home, "s3://missing")).manifest()
    s3.failures = 99
    with pytest.raises(SigmartError, match=r"S3 refused the request \(503") as raised:
        store.keys("manifests")
    assert "dummy" not in str(raised.value)


def test_a_profile_gives_what_the_environment_does_not(s3, tmp_path, monkeypatch):
    (tmp_path / "keys").write_text("[work]\naws_access_key_id = id\naws_secret_access_key = key")
    (tmp_path / "config").write_text("[profile work]\nregion = eu-west-1\n[default]\nregion = x")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "keys"))
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    assert s3_module._configuration()["access_key_id"] == "dummy-id"
    for name in ("AWS_ACCESS_KEY_ID", "AWS_REGION", "AWS_DEFAULT_REGION"):
        monkeypatch.delenv(name, raising=False)
    assert s3_module._configuration() == {
        "region": "eu-west-1",
        "endpoint": s3.endpoint,
        "access_key_id": "id",
        "secret_access_key": "key",
    }


def test_without_the_extra_the_message_names_it(store, monkeypatch):
    monkeypatch.setitem(sys.modules, "obstore.exceptions", None)
    with pytest.raises(SigmartError, match=r"sigmart\[s3\]"):
        store.keys("manifests")


def test_a_profiles_services_give_the_endpoint_and_its_name_is_checked(tmp_path, monkeypatch):
    config = "[profile work]\nservices = own\n[services own]\ns3 =\n  endpoint_url = http://s3.test"
    (tmp_path / "config").write_text(config)
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "none"))
    monkeypatch.delenv("AWS_ACCESS_KEY_ID", raising=False)
    monkeypatch.setenv("AWS_PROFILE", "work")
    assert s3_module._profile()["endpoint_url"] == "http://s3.test"
    monkeypatch.setenv("AWS_PROFILE", "wrok")
    with pytest.raises(SigmartError, match="no AWS profile has this name"):
        s3_module._profile()

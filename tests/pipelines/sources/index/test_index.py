import hashlib
import socket
import time
from dataclasses import replace
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.index.errors import IndexUnreachable
from sigmart_pipelines.sources.index.links import page_links
from sigmart_pipelines.sources.pins import IndexOptions, Pin
from sigmart_warehouse.core.errors import InputError
from tests.pipelines.sources.index.indexes import sdist, sha256, wheel
from tests.support import free_port

KIT = Pin("kit", "1.0")


def fetch(pin=KIT, limits=Limits()):  # noqa: B008 (frozen)
    index = Index()
    return index.obtain(index.locate(pin), limits)


def versions(requirement):
    return [pin.version for pin in Index().pins(Requirement(requirement))]


@pytest.mark.parametrize("is_html", [False, True])
def test_a_range_is_the_newest_patch_of_each_minor_release(index, is_html):
    index.is_html = is_html
    index.release("tool-kit", "0.9", "1.9.0", "1.9.10", "1.9.2", "1.10", "1.10+cpu", "2.0rc1")
    index.add("tool-kit", wheel("tool-kit", "1.10.1"), yanked=True)
    assert versions("Tool_Kit>=1") == ["1.9.10", "1.10"]
    assert versions("tool.kit") == ["1.10"]
    assert versions("tool-kit==1.9.*") == ["1.9.10"]
    assert versions("tool-kit>=1.10rc1") == ["1.10", "2.0rc1"]
    assert versions("tool-kit>1.11") == ["2.0rc1"]  # nothing else matches
    assert fetch(Pin("tool-kit", "1.10.1")).name == "tool_kit-1.10.1-py3-none-any.whl"
    assert fetch(Pin("tool-kit", "1.10.0")).name == "tool_kit-1.10-py3-none-any.whl"


@pytest.mark.parametrize("is_html", [False, True])
def test_the_smallest_real_wheel_of_the_first_platform_is_taken(index, is_html):
    index.is_html = is_html
    sizes = {
        "cp27-cp27m-win32": 30_000,
        "py3-none-any": 0,  # only depends on the real project
        "cp35-cp35m-macosx_10_6_intel": 40_000,
        "cp312-cp312-manylinux1_x86_64": 900_000,
        "cp312-cp312-manylinux2014_aarch64": 800_000,
    }
    for tag, size in sizes.items():
        index.add("kit", wheel("kit", "1.0", tag=tag, padding=size))
    index.add("kit", sdist("kit", "1.0", {}))
    assert fetch().name == "kit-1.0-cp312-cp312-manylinux2014_aarch64.whl"
    assert len(index.downloads) == 1


def test_a_cached_wheel_of_another_platform_serves_only_if_there_is_no_better(index):
    index.add("kit", wheel("kit", "1.0", tag="cp312-cp312-win_amd64"))
    assert fetch() == fetch()
    assert len(index.downloads) == 1
    index.add("kit", wheel("kit", "1.0", tag="cp312-cp312-linux_x86_64", padding=9000))
    assert "linux" in fetch().name


def test_a_download_is_kept_and_checked(index):
    index.release("kit", "1.0")
    path = fetch()
    index.requests.clear()
    assert fetch(Pin("kit", "1.0.0")) == path
    assert index.requests == []
    path.write_bytes(b"rot")
    assert fetch().read_bytes() == index.files[path.name][1]


def test_another_index_does_not_get_the_cached_namesake(index, other_index, monkeypatch):
    index.release("kit", "1.0")
    other_index.add("kit", ours := wheel("kit", "1.0", "def other(): ..."))
    fetch()
    monkeypatch.setenv("PIP_INDEX_URL", other_index.url)
    assert fetch().read_bytes() == ours[1]


def test_a_file_with_another_hash_is_refused_and_not_kept(index, tmp_path):
    name, data = wheel("kit", "1.0")
    index.files[name] = ("kit", data + b"!", sha256(data), False)
    with pytest.raises(InputError, match="does not have the hash that the index states"):
        fetch()
    kept = [path.name for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert kept == ["releases.json"]  # only the dates


def test_a_page_sent_in_place_of_a_file_is_not_kept(index):
    index.add("kit", ("kit-1.0.tar.gz", b"<p>Please log in</p>"))
    with pytest.raises(IndexUnreachable, match="is not an archive"):
        fetch()


def test_pinned_hashes_choose_the_file(index):
    index.release("kit", "1.0")
    index.add("kit", large := wheel("kit", "1.0", tag="cp312-cp312-win32", padding=99))
    assert fetch(replace(KIT, hashes=frozenset([f"sha256:{sha256(large[1])}"]))).name == large[0]
    with pytest.raises(InputError, match="matches a pinned hash"):
        fetch(replace(KIT, hashes=frozenset(["sha256:00"])))


def test_a_download_stops_at_the_limit(index):
    index.add("kit", wheel("kit", "1.0", padding=1_100_000))
    with pytest.raises(InputError, match="exceeds the limit expanded_mb"):
        fetch(limits=Limits(expanded_mb=1))


def test_transient_failures_are_retried(index):
    index.release("kit", "1.0")
    index.failures, index.cut_downloads = 3, 2
    assert fetch().read_bytes() == index.files["kit-1.0-py3-none-any.whl"][1]


def test_an_index_that_is_down_is_given_up_once(index):
    index.failures = 99
    asked = Index()
    for name in ("kit", "saw", "drill"):
        with pytest.raises(IndexUnreachable, match=r"cannot be reached \(HTTP 503\)"):
            asked.locate(Pin(name, "1.0"))
    assert len(index.requests) == 4


def test_unknown_names_and_versions_are_told_apart(index):
    index.release("kit", "1.0", "1.2")
    with pytest.raises(InputError, match="has no project named saw"):
        fetch(Pin("saw", "1.0"))
    with pytest.raises(
        InputError, match=r"no such release of kit. The nearest releases are 1.0, 1.2"
    ):
        fetch(Pin("kit", "1.1"))


@pytest.mark.parametrize("given_in", ["address", "netrc", "both", "uv"])
def test_credentials_are_sent(index, monkeypatch, tmp_path, given_in):
    index.release("kit", "1.0")
    index.login = "ann:p@ss"
    if given_in == "address":
        monkeypatch.setenv("PIP_INDEX_URL", f"http://ann:p%40ss@{index.host}/simple")
    elif given_in in ("netrc", "both"):
        (tmp_path / "netrc").write_text("machine 127.0.0.1 login ann password p@ss")
        if given_in == "both":
            monkeypatch.setenv("PIP_INDEX_URL", f"http://ann@{index.host}/simple")
    else:
        monkeypatch.setenv("UV_DEFAULT_INDEX", f"in-house={index.url}")
        monkeypatch.setenv("UV_INDEX_IN_HOUSE_USERNAME", "ann")
        monkeypatch.setenv("UV_INDEX_IN_HOUSE_PASSWORD", "p@ss")
    assert fetch().is_file()
    assert "ann" not in Index().locate(KIT).link.url


def test_an_index_that_never_answers_is_not_waited_for(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("PIP_TIMEOUT", "0.05")
        with pytest.raises(IndexUnreachable, match="timed out"):
            fetch()


def test_pips_indexes_are_pooled_only_for_the_same_project(index, other_index, monkeypatch):
    index.release("kit", "9.0")
    other_index.release("kit", "1.0")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", other_index.url)
    assert versions("kit") == ["1.0"]
    with pytest.raises(InputError, match="no file in common"):
        fetch(Pin("kit", "9.0"))
    with monkeypatch.context() as patch:
        patch.setenv("UV_INDEX_STRATEGY", "unsafe-best-match")
        assert versions("kit>0") == ["1.0", "9.0"]
    index.files |= other_index.files  # now the extra index is a partial mirror
    assert versions("kit>0") == ["1.0", "9.0"]


def test_uv_stops_at_the_first_index(index, other_index, monkeypatch):
    index.release("kit", "2.0")
    index.release("saw", "3.0")
    other_index.release("kit", "1.0")
    monkeypatch.setenv("UV_INDEX", other_index.url)
    assert (versions("kit>0"), versions("saw")) == (["1.0"], ["3.0"])
    other_index.login = "ann:expired"
    with pytest.raises(IndexUnreachable, match="HTTP 401"):  # not the public namesake
        fetch(Pin("kit", "2.0"))


def test_uv_passes_an_index_that_forbids_only_if_told_to(index, other_index, monkeypatch, tmp_path):
    index.release("kit", "2.0")
    other_index.failures, other_index.failure = 99, (403, {})
    settings = tmp_path / "uv.toml"
    settings.write_text(f'[[index]]\nurl = "{other_index.url}"\n')
    monkeypatch.setenv("UV_CONFIG_FILE", str(settings))
    with pytest.raises(IndexUnreachable, match="HTTP 403"):  # not the public namesake
        versions("kit")
    settings.write_text(f"{settings.read_text()}ignore-error-codes = [403]")
    assert versions("kit") == ["2.0"]


def test_a_flat_index_has_its_turn_like_any_other(index, monkeypatch, tmp_path):
    index.release("kit", "2.0")
    name, data = wheel("kit", "1.0")
    (tmp_path / name).write_bytes(data)
    (tmp_path / "uv.toml").write_text('[[index]]\nurl = "."\nformat = "flat"')
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    assert versions("kit") == ["1.0"]
    assert (
        fetch(replace(KIT, index_options=IndexOptions(index=f"{tmp_path.as_uri()}/"))).name == name
    )
    assert index.requests == []


def test_only_a_less_trusted_index_may_be_down_for_a_pin(index, monkeypatch):
    index.release("kit", "1.0")
    down = f"http://127.0.0.1:{free_port()}/simple"
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", down)
    with pytest.raises(IndexUnreachable, match="no connection"):  # not the public namesake
        fetch()
    monkeypatch.setenv("PIP_INDEX_URL", down)
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", index.url)
    assert fetch().is_file()
    with pytest.raises(IndexUnreachable, match="no connection"):  # it may hold a newer one
        versions("kit")


def test_a_file_may_name_its_own_index(index, other_index):
    other_index.release("kit", "1.0")
    assert fetch(replace(KIT, index_options=IndexOptions(index=other_index.url))).is_file()
    assert index.requests == []


def test_folders_serve_as_index_and_as_find_links(index, monkeypatch, tmp_path):
    folder = tmp_path / "my simple" / "kit"
    folder.mkdir(parents=True)
    name, data = wheel("kit", "1.0+cpu")
    (folder / name).write_bytes(data)
    (folder / wheel("kit-extras", "9")[0]).touch()
    (folder / "index.html").write_text(f'<a href="{name.replace("+", "%2B")}">kit</a>')
    monkeypatch.setenv("PIP_INDEX_URL", folder.parent.as_uri())
    assert fetch() == folder / name
    monkeypatch.setenv("PIP_INDEX_URL", index.url)
    monkeypatch.setenv("PIP_NO_INDEX", "true")
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    assert versions("kit") == ["1.0+cpu"]
    assert index.requests == []


def test_a_page_cannot_point_at_local_files_or_out_of_the_cache(index, tmp_path):
    page = f'<a href="{tmp_path.as_uri()}/kit-1.0.tar.gz">kit</a>'.encode()
    assert page_links(page, f"{index.url}/kit/") == []
    index.add("kit", ("kit-1.0-py3-none-x/../../../y.whl", b""))
    with pytest.raises(InputError, match="no project named"):
        fetch()


def test_a_later_version_of_the_api_is_refused(index):
    with pytest.raises(ValueError, match=r"version 2\.0"):
        page_links(b'{"meta": {"api-version": "2.0"}, "files": []}', index.url)


def test_the_pause_that_an_index_asks_for_is_kept(index, monkeypatch):
    pauses = []
    monkeypatch.setattr(
        "urllib3.util.retry.time", SimpleNamespace(sleep=pauses.append, time=time.time)
    )
    index.release("kit", "1.0")
    for asked in ("7", formatdate(time.time() + 30, usegmt=True), "soon"):
        index.failures, index.failure = 1, (429, {"Retry-After": asked})
        assert versions("kit") == ["1.0"]
    assert pauses == [7, pytest.approx(30, abs=10)]


def test_an_index_that_asks_for_a_long_pause_is_left_until_the_next_run(index):
    index.failures, index.failure = 99, (429, {"Retry-After": "3600"})
    asking = Index()
    for name in ("kit", "saw"):
        with pytest.raises(IndexUnreachable, match="HTTP 429"):
            asking.locate(Pin(name, "1.0"))
    assert len(index.requests) == 1


@pytest.mark.parametrize(
    "page",
    [
        b'{"project-status": {"status": "quarantined"}, "files": []}',
        b'<meta name="pypi:project-status" content="quarantined">',
    ],
)
def test_a_quarantined_project_is_called_so(index, other_index, monkeypatch, page):
    index.page = lambda project: page
    with pytest.raises(InputError, match="has quarantined kit"):
        fetch()
    other_index.release("kit", "1.0")  # the project that the public one imitated
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", other_index.url)
    assert versions("kit") == ["1.0"]


def test_only_the_first_base_of_a_page_counts():
    page = b'<base href="/a/"><base href="/b/"><a href="kit-1.0.zip#sha3_256=AB">'
    [link] = page_links(page, "http://own.test/simple/kit/")
    assert (link.url, link.hashes) == ("http://own.test/a/kit-1.0.zip", {"sha3_256:ab"})


@pytest.mark.parametrize("algorithm", ["blake2b", "sha3_256"])
def test_rarer_hashes_are_checked_too(index, algorithm):
    name, data = wheel("kit", "1.0")
    index.add("kit", (name, data))
    with pytest.raises(InputError, match="hash that the pin states"):
        fetch(replace(KIT, hashes=frozenset([f"{algorithm}:00"])))
    right = f"{algorithm}:{hashlib.new(algorithm, data).hexdigest()}"
    assert fetch(replace(KIT, hashes=frozenset([right]))).name == name


def test_a_pinned_hash_may_be_that_of_a_local_build(index):
    name, data = wheel("kit", "1.0+cpu")
    index.add("kit", (name, data))
    index.release("kit", "1.0")
    assert fetch(replace(KIT, hashes=frozenset([f"sha256:{sha256(data)}"]))).name == name


def test_a_variable_in_place_of_an_index_is_explained(index):
    with pytest.raises(InputError, match="has a variable"):
        fetch(replace(KIT, index_options=IndexOptions(index="${INDEX}")))


def test_a_lock_may_list_the_hash_of_only_one_file(tmp_path):
    files = dict([wheel("kit", "1.0"), wheel("kit", "1.0", tag="cp312-none-any", padding=9)])
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    pin = replace(KIT, index_options=IndexOptions(find_links=(str(tmp_path),), no_index=True))
    for name, data in files.items():
        assert fetch(replace(pin, hashes=frozenset([f"sha256:{sha256(data)}"]))).name == name
    with pytest.raises(InputError, match="no file of this release has a hash"):
        fetch(replace(pin, hashes=frozenset(["sha256:00"])))


def test_uvs_proxy_is_used_except_for_the_hosts_it_lists(index, other_index, tmp_path, monkeypatch):
    index.release("kit", "1.0")
    other_index.release("kit", "2.0")
    monkeypatch.setenv("UV_CONFIG_FILE", str(config := tmp_path / "uv.toml"))
    proxy = f'http-proxy = "http://{other_index.host}"\n'
    for text, version in ((proxy, "2.0"), (proxy + 'no-proxy = ["127.0.0.1"]', "1.0")):
        config.write_text(text)
        assert Index().pins(Requirement("kit")) == [Pin("kit", version)]

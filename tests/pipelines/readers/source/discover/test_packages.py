"""Which files are a library, and which release it is."""

import shutil
import zipfile

import pytest

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.executors.process_pool import Workers
from sigmart_pipelines.readers.source.library import RECENT_OUTLINES
from sigmart_warehouse.core.errors import InputError
from tests.pipelines.readers.source.infer.test_facts import FILES as FACTS
from tests.pipelines.readers.source.libraries import ALL
from tests.pipelines.readers.source.packages import read, write_code

METADATA = "Metadata-Version: 2.1\nName: Tool_Kit\nVersion: 1.2\n\nVersion: 9 is the next.\n"
LARGE = "sigmart_pipelines.readers.source.library._LARGE_LIBRARY_BYTES"
KIT = {"kit/__init__.py": "", "kit/saw.py": "def saw(): ..."}
CLUTTER = {"setup.py": "", "tests/__init__.py": "", "docs/conf.py": "", "build/lib/kit/old.py": ""}


def found(path):
    return {
        library: (extract.distribution, extract.version, sorted(extract.modules))
        for library, extract in read(path).items()
    }


def wheel(folder, files):
    with zipfile.ZipFile(folder / "x.whl", "w") as archive:
        for name, text in {"tool_kit-1.2.dist-info/METADATA": METADATA, **files}.items():
            archive.writestr(name, text)
    return folder / "x.whl"


def under(prefix, files):
    return {f"{prefix}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize("files", [KIT, under("tool_kit-1.2.data/purelib", KIT)])
def test_wheel(tmp_path, files):
    path = wheel(tmp_path, files | {"kit.libs/libblas.so": "", "tests/test_kit.py": ""})
    assert found(path) == {"kit": ("tool-kit", "1.2", ["kit", "kit.saw"])}


@pytest.mark.parametrize("files", [KIT, under("src", KIT), under("code", KIT)])
def test_sdist(tmp_path, files):
    write_code(tmp_path / "in" / "tool_kit-1.2", files | CLUTTER | {"PKG-INFO": METADATA})
    path = shutil.make_archive(tmp_path / "sdist", "gztar", tmp_path / "in")
    assert found(path) == {"kit": ("tool-kit", "1.2", ["kit", "kit.saw"])}


def test_a_checkout_has_no_version(tmp_path):
    project = {"pyproject.toml": "[project]\nname = 'tool-kit'\nversion = '1.2'"}
    write_code(tmp_path, under("src", KIT) | CLUTTER | project)
    assert found(tmp_path) == {"kit": ("tool-kit", None, ["kit", "kit.saw"])}


@pytest.mark.parametrize("given", ["", "kit"])
def test_installed_package(tmp_path, given):
    info = {"METADATA": METADATA, "RECORD": "kit/__init__.py,,\nkit/saw.py,,\n"}
    write_code(tmp_path, KIT | under("tool_kit-1.2.dist-info", info))
    assert found(tmp_path / given) == {"kit": ("tool-kit", "1.2", ["kit", "kit.saw"])}


@pytest.mark.parametrize(
    ("files", "given", "modules"),
    [
        (KIT, "kit", ["kit", "kit.saw"]),
        (KIT | {"script.py": ""}, "", ["kit", "kit.saw"]),
        ({"kit.py": "", "other.py": ""}, "kit.py", ["kit"]),
        ({"kit/saw.py": ""}, "kit", ["kit", "kit.saw"]),
        ({"kit-stubs/__init__.pyi": "", "kit-stubs/saw.pyi": ""}, "", ["kit", "kit.saw"]),
    ],
)
def test_folders_and_single_modules(tmp_path, files, given, modules):
    assert found(write_code(tmp_path, files) / given) == {"kit": (None, None, modules)}


def test_a_script_beside_dumps_is_not_a_library(tmp_path):
    assert found(write_code(tmp_path, {"make_dump.py": "", "dump.json": "[]"})) == {}


def test_an_init_file_alone_is_refused(tmp_path):
    with pytest.raises(InputError, match="Pass the package's folder"):
        read(write_code(tmp_path, KIT) / "kit" / "__init__.py")


def test_packages_of_one_wheel_that_reexport_from_one_another(tmp_path):
    files = {
        "kit/__init__.py": "from _kit import saw",
        "_kit/__init__.py": "def saw(plank): ...",
        "kits/__init__.py": "from plain import Drill",
        "plain/__init__.py": "class Drill:\n def __init__(self, bit): ...",
    }
    libraries = read(wheel(tmp_path, files))
    assert list(libraries["kit"].modules) == ["kit", "_kit"]
    (constructor,) = libraries["kits"].modules["kits"].signatures
    assert constructor.full_name == "kits.Drill.__init__"


def test_a_compiled_module_is_not_read(tmp_path):
    modules = read(wheel(tmp_path, KIT | {"kit/_c.cpython-311-darwin.so": ""}))["kit"].modules
    assert modules["kit._c"].is_read is False


def test_a_large_library_gives_the_same_records_in_any_number_of_processes(tmp_path, monkeypatch):
    class Eager(Workers):
        def map(self, function, items, size):
            return super().map(function, items, 10**12)

    write_code(tmp_path, ALL | {f"facts/{name}": code for name, code in FACTS.items()})
    small = read(tmp_path)
    monkeypatch.setattr(LARGE, 0)
    assert read(tmp_path) == small
    workers = Eager(Limits(), 2)
    try:
        assert read(tmp_path, workers) == small
    finally:
        workers.close()


def test_an_unchanged_module_follows_the_changes_of_the_others(tmp_path):
    same = {
        "kit/__init__.py": "NAMES = {'lazy': 'other'}\ndef __getattr__(name): return load(NAMES)",
        "kit/broken.py": "def f(:",
        "kit/saw.py": """
            from .other import OLD, Base, SIZE
            class Saw(Base):
                def cut(self, depth=None, size=SIZE):
                    return self.fill(depth)
            if OLD:
                def legacy(): ...
        """,
        "kit/patched.py": "class Drill: ...",
    }
    other = """
        import sys
        from .patched import Drill
        OLD, SIZE = sys.version_info < ({0},), {0}
        Drill.speed{0} = {1} = 1
        class Base:
            def fill(self, depth):
                depth = depth or {0}
    """
    for version, name in ((4, "lazy"), (3, "eager")):
        write_code(tmp_path / str(version), same | {"kit/other.py": other.format(version, name)})
    first, second = read(tmp_path / "4"), read(tmp_path / "3")
    RECENT_OUTLINES.close()
    assert second == read(tmp_path / "3") != first
    (cut,) = second["kit"].modules["kit.saw"].signatures
    assert [param.default.effective for param in cut.params[1:]] == ["3", "3"]


@pytest.mark.parametrize("part", ["kit/saws", "kit/saws/blade.py"])
def test_a_part_of_a_package_is_refused(tmp_path, part):
    write_code(
        tmp_path,
        dict.fromkeys(["kit/__init__.py", "kit/saws/__init__.py", "kit/saws/blade.py"], ""),
    )
    with pytest.raises(InputError, match="only a part of the package kit") as caught:
        read(tmp_path / part)
    assert str(caught.value).endswith(str(tmp_path / "kit"))


def test_a_stray_init_beside_a_package_changes_nothing(tmp_path):
    write_code(tmp_path, {"src/__init__.py": "", "src/kit/__init__.py": ""})
    assert list(read(tmp_path / "src/kit")) == ["kit"]


@pytest.mark.parametrize(
    ("root", "code", "is_inner"),
    [
        ("work", "from acme.cloud.saws.blade import cut", True),
        ("site-packages", "", True),
        ("src", "", True),
        ("work", "from saws.blade import cut", False),
    ],
)
def test_a_part_of_a_namespace_gets_its_full_name(tmp_path, root, code, is_inner):
    write_code(tmp_path, {"pyproject.toml": "", f"{root}/acme/cloud/saws/__init__.py": code})
    (extract,) = read(tmp_path / root / "acme/cloud/saws").values()
    assert [*extract.modules] == (
        ["acme", "acme.cloud", "acme.cloud.saws"] if is_inner else ["saws"]
    )


def test_a_sibling_is_followed_for_what_is_reexported(tmp_path):
    files = {
        "kit/__init__.py": "",
        "kit/sizes.py": "SIZE = 3",
        "kit/saw.py": "from .sizes import SIZE\ndef cut(depth=SIZE): ...",
        "kits/__init__.py": "import kit\nfrom kit.saw import cut",
    }
    kits = read(wheel(tmp_path, files))["kits"].modules["kits"]
    assert kits.signatures[0].params[0].default.effective == "3"
    assert [(name.name, name.exported_by) for name in kits.cross_refs] == [("kit", None)]

"""Reads files as they were at a git ref.

Only commands that read git's object store are used. They leave the working tree and the index
alone, and unlike `git archive` or `git checkout` they run no hooks or filters.
"""

import io
import os
import posixpath
import subprocess
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import SigmartError, first_line, writing

_LINK, _SUBMODULE = "120000", "160000"
_MAX_LINKS = 8  # in a chain
_CODE = (".py", ".pyi", ".pyx", "PKG-INFO", "pyproject.toml", "setup.cfg", "top_level.txt")
_COMPILED = (".so", ".pyd")  # only their names are read
# git sets these for a hook. They would override the folder in which a command runs.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")
_FETCH_HISTORY = (
    "This clone is shallow. Run `git fetch --unshallow --tags`, or give actions/checkout "
    "`fetch-depth: 0`."
)


class TreeEntry(NamedTuple):
    """A file, a symlink or a submodule in a git tree."""

    mode: str
    object_id: str


@dataclass(frozen=True)
class Repository:
    """A git repository. Errors name `subject`, the argument that the user gave."""

    root: Path
    subject: str

    @classmethod
    def containing(cls, folder: Path, subject: str, remedy: str) -> "Repository":
        """Find the repository that a folder is in."""
        top = cls(folder, subject)._run("rev-parse", "--show-toplevel", remedy=remedy)
        return cls(Path(os.fsdecode(top.removesuffix(b"\n"))).resolve(), subject)

    def resolve(self, ref: str, kind: str = "tree") -> str:
        """Return the id of the tree, or of the commit, of a branch, tag or commit."""
        with suppress(SigmartError):
            found = self._run("rev-parse", "--verify", "--end-of-options", f"{ref}^{{{kind}}}")
            if (object_id := found.decode().strip()).isalnum():  # `^main` gives `^ID`
                return object_id
        raise SigmartError(self.subject, f"git knows no {ref}", self._suggest_remedy(ref))

    def find_merge_base(self, ref: str, head: str) -> str:
        """Return the id of the commit at which `head` branched off from `ref`."""
        commits = [self.resolve(name, "commit") for name in (ref, head)]
        with suppress(SigmartError):
            return self._run("merge-base", *commits).decode().strip()
        remedy = _FETCH_HISTORY if self._is_shallow() else "Name a ref that it branched off from."
        raise SigmartError(self.subject, f"{head} has no commit in common with {ref}", remedy)

    def _is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def list_tree(self, tree: str) -> dict[str, TreeEntry]:
        """List everything in a tree, by its path."""
        entries = {}
        for line in filter(None, self._run("ls-tree", "-rz", tree).split(b"\0")):
            details, _, path = os.fsdecode(line).partition("\t")
            mode, _, object_id = details.split()
            if {"", ".", ".."}.isdisjoint(path.split("/")):
                entries[path] = TreeEntry(mode, object_id)
        return entries

    def read_files(self, entries: Mapping[str, TreeEntry]) -> Iterator[tuple[str, bytes]]:
        """Yield the path and the content of each entry."""
        wanted = "".join(f"{entry.object_id}\n" for entry in entries.values()).encode()
        stream = io.BytesIO(self._run("cat-file", "--batch", given=wanted))
        for path in entries:
            size = stream.readline().split()[-1]
            if not size.isdigit():
                raise SigmartError(self.subject, f"git lacks {path}", "Fetch the whole commit.")
            yield path, stream.read(int(size) + 1)[:-1]

    def _suggest_remedy(self, ref: str) -> str:
        listed = self._run("for-each-ref", "--sort=-creatordate", "--format=%(refname)")
        refs = os.fsdecode(listed).splitlines()
        if f"refs/remotes/origin/{ref}" in refs:
            return f"Did you mean origin/{ref}?"
        if self._is_shallow():
            return _FETCH_HISTORY
        tags = [name.removeprefix("refs/tags/") for name in refs if name.startswith("refs/tags/")]
        newest = f" The newest tags are {', '.join(tags[:3])}." if tags else ""
        return f"Name a branch, tag or commit, and fetch it first if it is remote.{newest}"

    def _run(
        self, *arguments: str, remedy: str = "Check the clone with `git fsck`.", given: bytes = b""
    ) -> bytes:
        command = ["git", "-c", "core.fsmonitor=", *arguments]
        env = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
        try:
            done = subprocess.run(command, cwd=self.root, env=env, input=given, capture_output=True)
        except (OSError, ValueError) as error:
            cause = f"git cannot be run ({first_line(error)})"
            raise SigmartError(self.subject, cause, remedy) from error
        if done.returncode:
            said = done.stderr.decode(errors="replace").partition("\n")[0]
            raise SigmartError(self.subject, said.removeprefix("fatal: "), remedy)
        return done.stdout


def last_commit_time(folder: Path) -> datetime | None:
    """Find when the last commit of a folder's repository was made. None if it has none."""
    with suppress(SigmartError, ValueError):
        log = ("log", "-1", "--no-show-signature", "--format=%ct")
        return datetime.fromtimestamp(int(Repository(folder, str(folder))._run(*log)), UTC)
    return None


def is_in_git(path: Path, content: bytes) -> bool:
    """Check whether git has staged or committed this content of a file, line endings aside."""
    try:
        stored = Repository(path.parent, str(path))._run("cat-file", "blob", f":./{path.name}")
    except SigmartError:
        return False
    return stored.splitlines() == content.splitlines()


def archive_code(repository: Repository, ref: str, folder: str, cache: Path) -> Path:
    """Write the Python code in a folder at a ref to a zip file in `cache`, and return its path.

    Each ref has one file, so that the snapshot of a branch is replaced when the branch moves.
    """
    tree = repository.resolve(ref)
    key = sha256(os.fsencode(f"{repository.root}\0{ref}\0{folder}")).hexdigest()[:16]
    target = cache / f"{key}.zip"
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(target) as earlier:
        if earlier.comment == tree.encode():
            return target
    prefix = posixpath.normpath(f"/{folder}/").strip("/")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = tree.encode()
        for path, data in _read_code(repository, tree, lambda path: _is_in(path, prefix)):
            if path.isprintable():  # a zip file cannot hold a name that is not Unicode
                archive.writestr(f"{repository.root.name}/{path}", data)
        if not archive.filelist:
            remedy = "Check the ref, and give a folder from the root of the repository."
            raise SigmartError(repository.subject, "contains no Python code", remedy)
    with writing(cache, "Set SIGMART_CACHE to a writable folder."):
        cache.mkdir(parents=True, exist_ok=True)
        write_atomically(target, buffer.getvalue())
    return target


def _is_in(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _read_code(
    repository: Repository, tree: str, is_wanted: Callable[[str], bool]
) -> Iterator[tuple[str, bytes]]:
    entries = repository.list_tree(tree)
    links = {path: entry for path, entry in entries.items() if entry.mode == _LINK}
    targets = {
        path: posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(target)))
        for path, target in repository.read_files(links)
    }
    files = {}
    for path in filter(is_wanted, entries):
        real = path
        for _ in range(_MAX_LINKS):
            real = targets.get(real, real)
        if entries[path].mode == _SUBMODULE:
            if posixpath.join(posixpath.dirname(path), "__init__.py") in entries:
                yield from _read_submodule(repository, path, entries[path].object_id)
        elif path.endswith(_COMPILED):
            yield path, b""
        elif path.endswith(_CODE) and real in entries and entries[real].mode.startswith("100"):
            files[path] = entries[real]
    yield from repository.read_files(files)


def _read_submodule(parent: Repository, path: str, commit: str) -> Iterator[tuple[str, bytes]]:
    """Read a submodule inside a package, whose names would otherwise seem to be removed."""
    submodule = Repository(parent.root / path, parent.subject)
    try:
        tree = submodule.resolve(commit)
    except SigmartError:
        cause = f"the submodule {path} is not there at commit {commit[:12]}"
        remedy = "Run `git submodule update --init`, and fetch its history."
        raise SigmartError(parent.subject, cause, remedy) from None
    for inner, data in _read_code(submodule, tree, lambda _: True):
        yield f"{path}/{inner}", data

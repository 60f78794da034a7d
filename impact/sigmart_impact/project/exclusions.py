"""The patterns of `--exclude`, which leave out the project's files and the libraries' names."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from sigmart_warehouse.analysis.policy import is_excluded
from sigmart_warehouse.core.errors import SigmartError

# A pattern for names starts with a whole library name, so that `*test*` cannot hide pytest's.
_NAME_PATTERN = re.compile(r"[\w-]+(?:\.[^/]+)?")


class Exclusions:
    """Matches paths as .gitignore does, and dotted names as `sigmart diff --exclude` does."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self.names = list(filter(_NAME_PATTERN.fullmatch, patterns))
        lines = [pattern.replace("\\", "/").removeprefix("./") for pattern in patterns]
        modules = [name.replace(".", "/") for name in self.names if "." in name]
        lines += [f"**/{module}{suffix}" for module in modules for suffix in ("", ".py")]
        try:
            self._paths = GitIgnoreSpec.from_lines(lines)
        except ValueError as error:
            raise SigmartError("--exclude", str(error), "Write it as in .gitignore.") from error

    def covers_name(self, name: str) -> bool:
        """Check whether a pattern matches the name, or a library, module or class that has it."""
        return is_excluded(name, self.names)

    def filter_files(self, files: Mapping[Path, str], paths: Sequence[str]) -> dict[Path, str]:
        """Keep the files that no pattern matches, from the working folder or a scanned one."""
        if not self._paths.patterns:
            return dict(files)
        roots = _resolve(paths)
        kept = {path: file for path, file in files.items() if not self._covers_path(path, roots)}
        if not kept:
            raise SigmartError("--exclude", "it leaves out every file", "Narrow the pattern.")
        return kept

    def keeps(self, path: Path, paths: Sequence[str]) -> bool:
        """Check whether any file lies within the scanned paths, and is not left out."""
        roots = _resolve(paths)
        return any(map(path.is_relative_to, roots)) and not self._covers_path(path, roots)

    def _covers_path(self, path: Path, roots: Sequence[Path]) -> bool:
        above = [root for root in (Path.cwd().resolve(), *roots) if root in path.parents]
        return any(map(self._paths.match_file, [Path(path.name), *map(path.relative_to, above)]))


def _resolve(paths: Sequence[str]) -> list[Path]:
    return [Path(path).expanduser().resolve() for path in paths]

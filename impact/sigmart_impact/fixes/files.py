"""Applies edits to a file's bytes, keeping its encoding, line endings and notebook layout."""

import difflib
import io
import json
import os
import re
import tokenize
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sigmart_impact.fixes.edits import Code, Edit, NotFixable, apply_edits
from sigmart_impact.project import notebooks
from sigmart_impact.project.documents import is_notebook, parse_document
from sigmart_warehouse.core.atomic_files import write_atomically

_NEWLINE = re.compile(r"\r\n?|\n")
# One character of a JSON string. A surrogate pair is one character in Python.
_JSON_CHARACTER = re.compile(r'\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|[^"]', re.DOTALL)


class FileChange(NamedTuple):
    """A file's content before and after its edits."""

    path: Path
    file: str  # as it is shown
    before: bytes
    after: bytes

    def diff(self) -> bytes:
        """Render the change as a unified diff, which `git apply` and `patch -p1` accept."""
        old, new = (io.BytesIO(data).readlines() for data in (self.before, self.after))
        name = os.fsencode(self.file.lstrip("/")) + b"\t" * (" " in self.file)
        lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
        return b"".join(
            line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
            for line in lines
        )

    def write(self) -> None:
        """Replace the file atomically, or raise NotFixable."""
        try:
            if self.path.is_symlink() or self.path.read_bytes() != self.before:
                raise NotFixable("the file has changed since it was scanned")
            write_atomically(self.path, self.after, like=self.path.stat())
        except OSError as error:
            raise NotFixable(f"the file cannot be written ({error.strerror})") from error


def require_writable(path: Path, given: Sequence[str]) -> None:
    """Raise NotFixable unless the real `path` lies within the paths that the user named."""
    named = [Path(os.path.abspath(os.path.expanduser(text))) for text in given]
    roots = [
        root.resolve() if root.is_dir() else root.parent.resolve() / root.name for root in named
    ]
    if not any(path.is_relative_to(root) for root in roots):
        raise NotFixable("the file is a link to a place outside the scanned paths")
    if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise NotFixable("the file is read-only")
    if path.stat().st_nlink > 1:
        raise NotFixable("the file has a hard link, which would keep the old text")


def edit_file(path: Path, code: Code, edits: list[Edit]) -> FileChange:
    """Compute a file's new content, and check that it reads back as the edited code."""
    file = code.document.file
    try:
        before = path.read_bytes()
        encoding = (
            json.detect_encoding(before)
            if is_notebook(path)
            else tokenize.detect_encoding(io.BytesIO(before).readline)[0]
        )
        text = before.decode(encoding)
        if text.encode(encoding) != before:
            raise NotFixable("the file's encoding cannot be preserved")
        if parse_document(before, path, file).lines != code.document.lines:
            raise NotFixable("the file has changed since it was scanned")
        translate = _translate_for_notebook if is_notebook(path) else _translate_for_script
        after = apply_edits(text, translate(text, code, edits)).encode(encoding)
    except OSError as error:
        raise NotFixable(f"the file cannot be read ({error.strerror})") from error
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise NotFixable("the file's encoding or layout cannot be preserved") from error
    edited = parse_document(after, path, file)
    was_parsed = {skipped.cell for skipped in code.document.skipped}
    if "\n".join(edited.lines) != apply_edits(code.text, edits) or any(
        skipped.cell not in was_parsed for skipped in edited.skipped
    ):
        raise NotFixable("the edited file would not be valid")
    return FileChange(path, file, before, after)


def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in _NEWLINE.finditer(text))]


def _locate(code: Code, offset: int) -> tuple[int, int]:
    """Convert an offset in the code to a line and a column, both from 0."""
    line = bisect_right(code.line_starts, offset) - 1
    return line, offset - code.line_starts[line]


def _translate_for_script(text: str, code: Code, edits: list[Edit]) -> list[Edit]:
    starts, translated = _line_starts(text), []
    for edit in edits:
        start, end = (
            starts[line] + column
            for line, column in (_locate(code, edit.start), _locate(code, edit.end))
        )
        newline = _NEWLINE.search(text, start) or _NEWLINE.search(text)
        translated.append(
            Edit(start, end, edit.text.replace("\n", newline[0] if newline else "\n"))
        )
    return translated


def _translate_for_notebook(text: str, code: Code, edits: list[Edit]) -> list[Edit]:
    """Move the edits into the JSON strings, so that the rest of the file stays as it is."""
    cells = {cell.number: cell for cell in notebooks.code_cells(text)}
    decode, translated = json.JSONDecoder().raw_decode, []
    for edit in edits:
        cell = cells[code.document.places[_locate(code, edit.start)[0]].cell or 0]
        source, characters = "", []
        for offset in cell.offsets:
            part, after = decode(text, offset)
            source += part
            characters += [
                found.span() for found in _JSON_CHARACTER.finditer(text, offset + 1, after - 1)
            ]
        first, last = (
            _line_starts(source)[(code.document.places[line].cell_line or 0) - 1] + column
            for line, column in (_locate(code, edit.start), _locate(code, edit.end))
        )
        start = characters[first][0] if first < len(characters) else characters[-1][1]
        end = characters[last - 1][1] if last > first else start
        newline = "\r\n" if "\r\n" in source else "\n"
        lines = edit.text.replace("\n", newline).splitlines(keepends=True)
        separator = _string_separator(text, cell.offsets[0])
        escaped = [json.dumps(line)[1:-1] + separator * line.endswith("\n") for line in lines]
        translated.append(Edit(start, end, "".join(escaped)))
    return translated


def _string_separator(text: str, first_string: int) -> str:
    """Build what ends one line's string and starts the next, if the source is a list of lines."""
    before = text[max(first_string - 200, 0) : first_string]
    opening = before.rstrip()
    return f'",{before[len(opening) :]}"' if opening.endswith("[") else ""

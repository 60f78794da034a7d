"""Reads typed values from a TOML file, with errors that name the key."""

import codecs
import difflib
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sigmart_warehouse.core.errors import SigmartError

_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_QUOTE_TEXT = "Put text in straight quotes, and a comma between the items of a list."
_SLIPS = {
    "```": "Take out the ``` lines that came with the pasted text.",
    "\xa0": "Replace the non-breaking spaces with plain ones.",
    "\\": "Put a path with backslashes in 'single' quotes.",
}


def did_you_mean(word: str, choices: Iterable[str]) -> str | None:
    by_spelling = {each.lower(): each for each in choices}
    near = difflib.get_close_matches(word.lower(), by_spelling, n=1)
    return f"Did you mean {by_spelling[near[0]]}?" if near else None


@dataclass(frozen=True)
class Section:
    """One table of the file. A getter gives None for a key that is not set."""

    path: Path
    name: str
    values: Mapping[str, Any]
    is_shorthand: bool = False  # written as one string, not as a table

    @classmethod
    def read(cls, path: Path) -> "Section":
        try:
            data = path.read_bytes()
            marked = (name for mark, name in _ENCODINGS.items() if data.startswith(mark))
            text = data.decode(next(marked, "utf-8-sig"))
        except OSError as error:
            remedy = "Check the path and its permissions; `sigmart init` writes a new file."
            raise SigmartError(path, f"cannot be read ({error.strerror})", remedy) from error
        except UnicodeDecodeError:
            raise SigmartError(path, "not UTF-8 text", "Save it as UTF-8.") from None
        try:
            return cls(path, "", tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n")))
        except (ValueError, RecursionError) as error:
            remedy = next((fix for slip, fix in _SLIPS.items() if slip in text), _QUOTE_TEXT)
            raise SigmartError(path, f"not valid TOML: {error}", remedy) from None

    def error(self, key: str, cause: str, remedy: str) -> SigmartError:
        full_key = self.name if self.is_shorthand else ".".join(filter(None, [self.name, key]))
        return SigmartError(self.path, f"{full_key} {cause}", remedy)

    def split(self, keys: Mapping[str, Sequence[str]]) -> dict[str, "Section"]:
        """The tables within, once all keys are found in `keys`. "" stands for this table."""
        tables = {}
        for name in filter(None, keys):
            values = self._get(name, dict, "a table", f"Write [{name}] on a line above its keys.")
            tables[name] = Section(self.path, name, values or {})
        for name, section in {"": self, **tables}.items():
            for key in section.values:
                if key not in keys[name] and (name or key not in tables):
                    raise section.error(key, "is not a setting", _advice(key, name, keys))
        return tables

    def text(self, key: str) -> str | None:
        # Not even for a version is a number taken: TOML reads 1.10 as 1.1.
        text: str | None = self._get(key, str, "text", "Put it in quotes.")
        if text is not None and (not text.strip() or "\0" in text):
            raise self.error(key, "is empty or holds a NUL", "Fill it in, or take it out.")
        return text and text.strip()

    def number(self, key: str, least: int) -> int | None:
        remedy = f"Give {least} or more, without quotes."
        number: int | None = self._get(key, int, "a whole number", remedy)
        if number is not None and number < least:
            raise self.error(key, f"cannot be {number}", remedy)
        return number

    def texts(self, key: str) -> tuple[str, ...]:
        items = [self._item(key, place, "", each) for place, each in self._items(key)]
        return tuple(filter(None, (each.text("") for each in items)))

    def tables(self, key: str, shorthand_key: str) -> list["Section"]:
        """A list of tables, where a bare string stands for a table that has only one key."""
        return [
            Section(self.path, f"{key}[{place}]", each)
            if isinstance(each, dict)
            else self._item(key, place, shorthand_key, each)
            for place, each in self._items(key)
        ]

    def _items(self, key: str) -> Iterable[tuple[int, Any]]:
        items = self.values.get(key, [])
        return enumerate(items if isinstance(items, list) else [items], start=1)

    def _item(self, key: str, place: int, inner_key: str, value: Any) -> "Section":
        return Section(self.path, f"{key}[{place}]", {inner_key: value}, is_shorthand=True)

    def _get(self, key: str, kind: type, described: str, remedy: str) -> Any:
        value = self.values.get(key)
        if value is not None and type(value) is not kind:
            raise self.error(key, f"must be {described}", remedy)
        return value


def _advice(key: str, table: str, keys: Mapping[str, Sequence[str]]) -> str:
    """What to write in place of a key that `table` does not have."""
    here = [*keys[table], *(() if table else filter(None, keys))]
    homes = {each: name for name, listed in keys.items() for each in listed if name != table}
    if key not in homes and (hint := did_you_mean(key, here)):
        return hint
    if near := difflib.get_close_matches(key.lower(), homes, n=1):
        home = homes[near[0]]
        return f"Put {near[0]} {f'under [{home}]' if home else 'above the first [table]'}."
    return f"The keys here are {', '.join(here)}."

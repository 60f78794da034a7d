"""Decodes mypy's binary records (1.19 and later) into the same structure as its JSON records.

A record tags each value with its type, but has no field names; `binary_fields` supplies those. Most
of the time spent on a binary cache is spent here, so common values are decoded inline.
"""

import struct
from typing import Any

from sigmart_pipelines.readers.mypy.binary_fields import FLAG_NAMES, LAYOUTS, decode_flags

MODULE_TAG = 50
_END = 255
_UNTIL_END = -1
_CONSTANTS = (False, True, None)
_INSTANCE, _NAMED_INSTANCE, _GENERIC_INSTANCE = 80, 81, 82
_BUILTINS = dict(enumerate(("str", "function", "int", "bool", "object"), start=83))
_BUILTINS = {tag: f"builtins.{name}" for tag, name in _BUILTINS.items()}
_FIRST_LAYOUT_WITH_IGNORES = 2  # the version byte of a meta record; 1.19 wrote 0 and 1


class DecodeError(ValueError):
    """The record is damaged, or has an unknown layout."""


def decode_module(data: bytes) -> dict[str, Any]:
    """Decode a module's data record. Raise `DecodeError` if that is impossible."""
    if data[:1] != bytes([MODULE_TAG]):
        raise DecodeError("it does not start with a module tag" if data else "it is empty")
    try:
        (module,), end = _read_values(data, 0, 1)
    except (IndexError, struct.error) as error:
        raise DecodeError("it is truncated") from error
    except (UnicodeDecodeError, RecursionError, TypeError) as error:
        raise DecodeError("it is damaged") from error
    if end != len(data):
        raise DecodeError(f"it has unexpected data after byte {end}")
    return dict(module)


def read_module_name(head: bytes) -> str | None:
    """Read the module's name from the first bytes of a record. None if it is not a record."""
    if head[:2] != bytes([MODULE_TAG, 4]):
        return None
    try:
        name, end = _read_string(head, 2)
        return name if head[end] == 30 else None
    except (IndexError, ValueError):
        return None


def decode_meta(data: bytes) -> dict[str, Any]:
    """Decode the fields of a meta record whose positions are the same in every layout."""
    try:
        values, position = _read_values(data, 2, 8)
        if data[1] >= _FIRST_LAYOUT_WITH_IGNORES:
            pairs, position = _read_count(data, position)
            _, position = _read_values(data, position, 2 * pairs)
        rest, _ = _read_values(data + bytes([_END]), position, _UNTIL_END)
        names = ("id", "path", "mtime", "size", "hash", "dependencies", "data_mtime", "suppressed")
        return dict(zip(names, values, strict=True), version_id=rest[-3])
    except (IndexError, struct.error, UnicodeDecodeError, RecursionError, TypeError) as error:
        raise DecodeError("it is damaged") from error


def _read_values(data: bytes, position: int, count: int) -> tuple[list[Any], int]:
    """Read `count` tagged values, or all up to the end tag. Also return the next position."""
    values: list[Any] = []
    value: Any
    while count:
        count -= 1
        tag = data[position]
        position += 1
        if tag < 3:
            value = _CONSTANTS[tag]
        elif tag == 4:
            first = data[position]
            if first & 1 or first < 20:
                value, position = _read_string(data, position)
            else:
                start = position + 1
                position += (first >> 1) - 9
                value = data[start:position].decode()
        elif tag == _END and count < 0:
            break
        elif tag == 3:
            first = data[position]
            if first & 1:
                value, position = _read_integer(data, position)
            else:
                value = (first >> 1) - 10
                position += 1
        elif tag == 20:
            if data[position] == 20:  # no items
                value = []
                position += 1
            else:
                length, position = _read_count(data, position)
                value, position = _read_values(data, position, length)
        elif tag == _INSTANCE and (form := data[position]) != _GENERIC_INSTANCE:
            if form == _NAMED_INSTANCE:
                value, position = _read_string(data, position + 1)
            elif value := _BUILTINS.get(form):
                position += 1
            else:
                raise DecodeError(f"unknown tag {form} at byte {position}")
        elif tag >= MODULE_TAG:
            start = position
            fields, position = _read_values(data, position + (tag == _INSTANCE), _UNTIL_END)
            layout = LAYOUTS.get((tag, len(fields)))
            if layout is None:
                raise DecodeError(f"unknown tag {tag} with {len(fields)} fields at byte {start}")
            class_name, names, flags_at = layout
            if flags_at:
                fields[flags_at] = decode_flags(class_name, fields[flags_at])
            value = dict(zip(names, fields, strict=False))
            value[".class"] = class_name
            if class_name in FLAG_NAMES and not flags_at:  # a field for each flag
                value["flags"] = [name for name in FLAG_NAMES[class_name] if value.get(name)]
        else:
            value, position = _read_rare_value(data, position, tag)
        values.append(value)
    return values, position


def _read_rare_value(data: bytes, position: int, tag: int) -> tuple[Any, int]:
    if tag in _BARE_LISTS:
        length, position = _read_count(data, position)
        read, items = _BARE_LISTS[tag], []
        for _ in range(length):
            item, position = read(data, position)
            items.append(item)
        return items, position
    match tag:
        case 30:
            length, position = _read_count(data, position)
            mapping = {}
            for _ in range(length):
                key, position = _read_string(data, position)
                (mapping[key],), position = _read_values(data, position, 1)
            return mapping, position
        case 24:
            length, position = _read_count(data, position)
            return _read_values(data, position, length)
        case 5:
            return _read_bytes(data, position)
        case 6:
            return struct.unpack_from("<d", data, position)[0], position + 8
        case 7:
            return complex(*struct.unpack_from("<dd", data, position)), position + 16
        case 8:
            fullname, position = _read_string(data, position)
            name, position = _read_string(data, position)
            return {".class": "SentinelValue", "fullname": fullname, "name": name}, position
    raise DecodeError(f"unknown tag {tag} at byte {position}")


def _read_integer(data: bytes, position: int) -> tuple[int, int]:
    """Read a variable-length integer, whose width is given by the low bits of its first byte."""
    first = data[position]
    if not first & 1:
        return (first >> 1) - 10, position + 1
    if not first & 2:
        return ((first | data[position + 1] << 8) >> 2) - 100, position + 2
    if not first & 4:
        return (struct.unpack_from("<I", data, position)[0] >> 3) - 10_000, position + 4
    size_and_sign, start = _read_integer(data, position + 1)
    end = start + (size_and_sign >> 1)
    if not start <= end <= len(data):
        raise IndexError(end)
    magnitude = int.from_bytes(data[start:end], "little")
    return -magnitude if size_and_sign & 1 else magnitude, end


def _read_count(data: bytes, position: int) -> tuple[int, int]:
    """Read a length. One that exceeds the remaining bytes means that the record is damaged."""
    count, position = _read_integer(data, position)
    if not 0 <= count <= len(data) - position:
        raise IndexError(count)
    return count, position


def _read_bytes(data: bytes, position: int) -> tuple[bytes, int]:
    length, start = _read_count(data, position)
    return data[start : start + length], start + length


def _read_string(data: bytes, position: int) -> tuple[str, int]:
    first = data[position]
    if first & 1 or first < 20:
        raw, end = _read_bytes(data, position)
        return raw.decode(), end
    end = position + (first >> 1) - 9
    return data[position + 1 : end].decode(), end


_BARE_LISTS: dict[int, Any] = {21: _read_integer, 22: _read_string, 23: _read_bytes}

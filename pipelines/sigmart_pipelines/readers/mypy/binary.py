"""Decodes mypy's tagged binary records (1.19 and later) into the shape of its JSON ones.

A record says what kind each value is, but not what its field is called: `binary_fields` does.
This is the hot loop of a binary cache, so the common values are read inline.
"""

import struct
from typing import Any

from sigmart_pipelines.readers.mypy.binary_fields import FLAG_NAMES, LAYOUTS, flags_of

MODULE_TAG = 50
_END = 255
_UNTIL_END = -1
_CONSTANTS = (False, True, None)
_INSTANCE, _NAMED_INSTANCE, _GENERIC_INSTANCE = 80, 81, 82
_BUILTINS = dict(enumerate(("str", "function", "int", "bool", "object"), start=83))
_BUILTINS = {tag: f"builtins.{name}" for tag, name in _BUILTINS.items()}
_FIRST_LAYOUT_WITH_IGNORES = 2  # the version byte of a meta record; 1.19 wrote 0 and 1


class DecodeError(ValueError):
    """The bytes are damaged, or in a layout that is not known."""


def decode_module(data: bytes) -> dict[str, Any]:
    if data[:1] != bytes([MODULE_TAG]):
        raise DecodeError("it does not start as a module does" if data else "it is empty")
    try:
        (module,), end = _values(data, 0, 1)
    except (IndexError, struct.error) as error:
        raise DecodeError("it is cut off") from error
    except (UnicodeDecodeError, RecursionError, TypeError) as error:
        raise DecodeError("it is damaged") from error
    if end != len(data):
        raise DecodeError(f"it goes on after its end, at byte {end}")
    return dict(module)


def module_name(head: bytes) -> str | None:
    """Of the record that starts so, if it is one."""
    if head[:2] != bytes([MODULE_TAG, 4]):
        return None
    try:
        name, end = _string(head, 2)
        return name if head[end] == 30 else None
    except (IndexError, ValueError):
        return None


def decode_meta(data: bytes) -> dict[str, Any]:
    """The fields of a meta record that every layout has in the same place."""
    try:
        values, position = _values(data, 2, 8)
        if data[1] >= _FIRST_LAYOUT_WITH_IGNORES:
            pairs, position = _count(data, position)
            _, position = _values(data, position, 2 * pairs)
        rest, _ = _values(data + bytes([_END]), position, _UNTIL_END)
        names = ("id", "path", "mtime", "size", "hash", "dependencies", "data_mtime", "suppressed")
        return dict(zip(names, values, strict=True), version_id=rest[-3])
    except (IndexError, struct.error, UnicodeDecodeError, RecursionError, TypeError) as error:
        raise DecodeError("it is damaged") from error


def _values(data: bytes, position: int, count: int) -> tuple[list[Any], int]:
    """So many tagged values, or those up to the end tag; and the position after them."""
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
                value, position = _string(data, position)
            else:
                start = position + 1
                position += (first >> 1) - 9
                value = data[start:position].decode()
        elif tag == _END and count < 0:
            break
        elif tag == 3:
            first = data[position]
            if first & 1:
                value, position = _integer(data, position)
            else:
                value = (first >> 1) - 10
                position += 1
        elif tag == 20:
            if data[position] == 20:  # no items
                value = []
                position += 1
            else:
                length, position = _count(data, position)
                value, position = _values(data, position, length)
        elif tag == _INSTANCE and (form := data[position]) != _GENERIC_INSTANCE:
            if form == _NAMED_INSTANCE:
                value, position = _string(data, position + 1)
            elif value := _BUILTINS.get(form):
                position += 1
            else:
                raise DecodeError(f"unknown tag {form} at byte {position}")
        elif tag >= MODULE_TAG:
            start = position
            fields, position = _values(data, position + (tag == _INSTANCE), _UNTIL_END)
            layout = LAYOUTS.get((tag, len(fields)))
            if layout is None:
                raise DecodeError(f"unknown tag {tag} with {len(fields)} fields at byte {start}")
            class_name, names, flags_at = layout
            if flags_at:
                fields[flags_at] = flags_of(class_name, fields[flags_at])
            value = dict(zip(names, fields, strict=False))
            value[".class"] = class_name
            if class_name in FLAG_NAMES and not flags_at:  # a field for each flag
                value["flags"] = [name for name in FLAG_NAMES[class_name] if value.get(name)]
        else:
            value, position = _rare_value(data, position, tag)
        values.append(value)
    return values, position


def _rare_value(data: bytes, position: int, tag: int) -> tuple[Any, int]:
    if tag in _BARE_LISTS:
        length, position = _count(data, position)
        read, items = _BARE_LISTS[tag], []
        for _ in range(length):
            item, position = read(data, position)
            items.append(item)
        return items, position
    match tag:
        case 30:
            length, position = _count(data, position)
            mapping = {}
            for _ in range(length):
                key, position = _string(data, position)
                (mapping[key],), position = _values(data, position, 1)
            return mapping, position
        case 24:
            length, position = _count(data, position)
            return _values(data, position, length)
        case 5:
            return _bytes(data, position)
        case 6:
            return struct.unpack_from("<d", data, position)[0], position + 8
        case 7:
            return complex(*struct.unpack_from("<dd", data, position)), position + 16
        case 8:
            fullname, position = _string(data, position)
            name, position = _string(data, position)
            return {".class": "SentinelValue", "fullname": fullname, "name": name}, position
    raise DecodeError(f"unknown tag {tag} at byte {position}")


def _integer(data: bytes, position: int) -> tuple[int, int]:
    """The low bits of its first byte tell its width."""
    first = data[position]
    if not first & 1:
        return (first >> 1) - 10, position + 1
    if not first & 2:
        return ((first | data[position + 1] << 8) >> 2) - 100, position + 2
    if not first & 4:
        return (struct.unpack_from("<I", data, position)[0] >> 3) - 10_000, position + 4
    size_and_sign, start = _integer(data, position + 1)
    end = start + (size_and_sign >> 1)
    if not start <= end <= len(data):
        raise IndexError(end)
    magnitude = int.from_bytes(data[start:end], "little")
    return -magnitude if size_and_sign & 1 else magnitude, end


def _count(data: bytes, position: int) -> tuple[int, int]:
    """Of what follows. Each item takes a byte at least, which bounds a damaged count."""
    count, position = _integer(data, position)
    if not 0 <= count <= len(data) - position:
        raise IndexError(count)
    return count, position


def _bytes(data: bytes, position: int) -> tuple[bytes, int]:
    length, start = _count(data, position)
    return data[start : start + length], start + length


def _string(data: bytes, position: int) -> tuple[str, int]:
    first = data[position]
    if first & 1 or first < 20:
        raw, end = _bytes(data, position)
        return raw.decode(), end
    end = position + (first >> 1) - 9
    return data[position + 1 : end].decode(), end


_BARE_LISTS: dict[int, Any] = {21: _integer, 22: _string, 23: _bytes}

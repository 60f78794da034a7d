from pkgutil import resolve_name

MOVED = {"mill.animals:horse": "stable:horse"}
RETIRED = {"mill.animals:donkey"}


def look_up(path):
    if path in RETIRED:
        raise ImportError(path)
    return resolve_name(MOVED.get(path, path.replace("mill", "farm")))

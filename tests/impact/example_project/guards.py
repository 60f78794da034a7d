"""Code that is written for both releases."""

import shop

IS_OLD = tuple(int(part) for part in shop.__version__.split(".")) < (2, 0)

try:
    from shop.models import legacy  # info
except ImportError:
    legacy = None

try:
    from shop.extras import one  # breaking
except ImportError:
    raise SystemExit("install shop")

if IS_OLD:
    shop.read("a", squeeze=True)  # info squeeze
shop.read("a", squeeze=True)  # breaking squeeze
shop.read("a", **({"squeeze": True} if IS_OLD else {}))


def melted(table: shop.Table):
    if hasattr(table, "melt"):
        return table.melt()  # info
    return table


def attempted(table: shop.Table):
    try:
        table.mean()  # silent strict
        table.melt()  # breaking
        table.drop("a", 1)  # info axis
    except TypeError:
        pass

"""Import names and distribution names, which people use interchangeably."""

import re
from functools import cache

STDLIB = "stdlib"
PYTHON = "python"  # the distribution of the standard library

# Catalogs and caches do not state their distribution. These well-known ones differ from their
# import name by more than spelling.
_DISTRIBUTIONS = {
    "OpenSSL": "pyopenssl",
    "PIL": "pillow",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "git": "gitpython",
    "jwt": "pyjwt",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    STDLIB: PYTHON,
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}
# These are also the names of other projects on the index, so they are fetched as written.
_ALSO_PROJECTS = {"attr", "jwt"}


@cache
def normalize_name(name: str) -> str:
    """Normalize a distribution name as PEP 503 does."""
    return re.sub(r"[-_.]+", "-", name).lower()


def known_distribution(library: str) -> str | None:
    """Look up the distribution of a well-known library whose import name differs from it."""
    return _DISTRIBUTIONS.get(library)


def distribution_to_fetch(name: str) -> str:
    """Find the package index's name for an import name or a distribution name."""
    return normalize_name(name if name in _ALSO_PROJECTS else _DISTRIBUTIONS.get(name, name))

"""Import names and distribution names, which people use interchangeably."""

import re

STDLIB = "stdlib"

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
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}
# Other projects in use go by these names, so to fetch one means that project.
_ALSO_PROJECTS = {"attr", "jwt"}


def normalize(name: str) -> str:
    """A distribution name as PEP 503 spells it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def known_distribution(library: str) -> str | None:
    return _DISTRIBUTIONS.get(library)


def distribution_to_fetch(name: str) -> str:
    """The index's name for what a person calls by its import name or by that name."""
    return normalize(name if name in _ALSO_PROJECTS else _DISTRIBUTIONS.get(name, name))


def is_named(asked: str, library: str, distribution: str | None) -> bool:
    """Whether `asked` is the library's import name or its distribution's name."""
    names = (library, distribution or known_distribution(library) or library)
    return normalize(asked) in map(normalize, names)

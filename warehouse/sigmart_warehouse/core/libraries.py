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
_OTHER_BUILDS = ("-binary", "-cpu", "-gpu", "-nightly", "-python", "-py")


def normalize_name(name: str) -> str:
    """A distribution name as PEP 503 spells it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def known_distribution(library: str) -> str | None:
    return _DISTRIBUTIONS.get(library)


def distribution_to_fetch(name: str) -> str:
    """The index's name for what a person calls by its import name or by that name."""
    return normalize_name(name if name in _ALSO_PROJECTS else _DISTRIBUTIONS.get(name, name))


def portion(library: str, distribution: str | None) -> str | None:
    """The distribution, if it is named as one part of a library that several share.

    opentelemetry-api and opentelemetry-sdk both fill `opentelemetry`, under the same versions.
    """
    name = normalize_name(distribution or "")
    is_part = name.startswith(f"{normalize_name(library)}-") and not name.endswith(_OTHER_BUILDS)
    return name if is_part else None


def is_named(asked: str, library: str, distribution: str | None) -> bool:
    """Whether `asked` is the library's import name or its distribution's name."""
    names = (library, distribution or known_distribution(library) or library)
    return normalize_name(asked) in map(normalize_name, names)

"""The tables that are filled while publishing. They have no files in the lake."""

from sigmart_warehouse.schema.declarations import Column, Reference, Table
from sigmart_warehouse.schema.tables import TABLES, nullable

RELEASES = Table(
    "releases",
    grain="release that is loaded, or that the package index lists for a fetched project; the "
    "snapshots of a project that have no version share one row",
    key=("library", "project", "version_key"),
    derived_from=("snapshots",),
    columns=(
        Column("library", "VARCHAR", "Top-level import name, such as sklearn."),
        nullable("distribution", "VARCHAR", "Name on the package index. NULL if unknown."),
        Column("project", "VARCHAR", "The line of releases. Versions compare only within it."),
        nullable("version", "VARCHAR", "Version of the release. NULL if it is unknown."),
        nullable("version_key", "VARCHAR", "Text for ORDER BY that sorts versions by PEP 440."),
        nullable("released_at", "TIMESTAMP", "When it was released, in UTC. NULL if unknown."),
        Column("is_loaded", "BOOLEAN", "Whether the warehouse has a snapshot of it."),
        nullable("is_yanked", "BOOLEAN", "Whether it was withdrawn. NULL if no index lists it."),
        Column("is_current", "BOOLEAN", "Whether statistics count it by default."),
        Column(
            "is_compared",
            "BOOLEAN",
            "False while `changes` still lacks its diff against the release before it.",
        ),
        nullable(
            "ordinal",
            "INTEGER",
            "Its place among the project's loaded releases, from 1. NULL if it is not loaded or "
            "has no version, and for stubs of a loaded library.",
        ),
        Column("snapshot_ids", "VARCHAR[]", "Its snapshots, the preferred source first."),
        Column(
            "known_as",
            "VARCHAR[]",
            "The names that select it as `library=`, in lower case and with - for _ and dots.",
        ),
    ),
)

PAIR_COLUMNS = (
    Column("library", "VARCHAR", "Top-level import name, such as sklearn."),
    nullable("distribution", "VARCHAR", "Name on the package index. NULL if unknown."),
    Column("old_version", "VARCHAR", "The loaded release before new_version."),
    Column(
        "new_version",
        "VARCHAR",
        "The first loaded release after old_version. A change may have come in any release "
        "between the two that is not loaded.",
    ),
    nullable("released_at", "TIMESTAMP", "When new_version was released. NULL if unknown."),
    Column("old_id", "VARCHAR", "The snapshot of old_version that was compared."),
    Column("new_id", "VARCHAR", "The snapshot of new_version that was compared."),
)

_DATE_COLUMNS = (
    nullable("changed_in", "VARCHAR", "The release that made the change, or the best estimate."),
    nullable("changed_at", "TIMESTAMP", "When changed_in was released. NULL if unknown."),
    nullable("is_exact", "BOOLEAN", "Whether changed_in is certain."),
)

RELEASE_PAIRS = Table(
    "release_pairs",
    grain="two consecutive loaded releases, also if nothing changed between them",
    key=("old_id", "new_id"),
    derived_from=("snapshots", "api"),
    references=(Reference("releases", ("library", "project", "version_key")),),
    columns=(
        *PAIR_COLUMNS,
        Column("project", "VARCHAR", "The line of releases. Versions compare only within it."),
        Column("version_key", "VARCHAR", "Text for ORDER BY that sorts new_version by PEP 440."),
        nullable("old_released_at", "TIMESTAMP", "When old_version was released. NULL if unknown."),
        Column(
            "step",
            "VARCHAR",
            "The first number of the version that differs: major, minor, or patch for any other.",
        ),
        Column("callables", "INTEGER", "Public callables in old_version, each counted once."),
        nullable(
            "defaults",
            "INTEGER",
            "Known default values in old_version, each counted once. NULL if either snapshot "
            "lacks default values, so that no change to one can be seen.",
        ),
        Column("changes", "INTEGER", "Number of its rows in the changes table."),
        Column("breaking", "INTEGER", "Number of its proven breaking changes."),
        Column("silent", "INTEGER", "Number of its proven changes that raise no error."),
        nullable(
            "default_changes",
            "INTEGER",
            "Number of its proven changes to a default. NULL where defaults is.",
        ),
        *_DATE_COLUMNS,
    ),
)

DIFF_COLUMNS = (
    Column("name", "VARCHAR", "The preferred public name of what changed."),
    Column("names", "VARCHAR[]", "Every affected public name, the preferred one first."),
    Column("change", "VARCHAR", "Kind of change, such as default_changed or name_removed."),
    Column("severity", "VARCHAR", "breaking (raises an error), silent (does not), or info."),
    nullable("param", "VARCHAR", "The parameter that changed. NULL if the whole object did."),
    nullable("old", "VARCHAR", "The value, name or type before the change."),
    nullable("new", "VARCHAR", "The value, name or type after the change."),
    Column("params", "VARCHAR[]", "Every affected parameter."),
    nullable("old_written", "VARCHAR", "The old default as the signature has it."),
    nullable("new_written", "VARCHAR", "The new default as the signature has it."),
    nullable("affects", "VARCHAR", "Which uses the change affects."),
    Column(
        "is_proven", "BOOLEAN", "False if the change is only likely. Its severity is then info."
    ),
    nullable("note", "VARCHAR", "Further details, or the reason for doubt."),
    nullable(
        "file",
        "VARCHAR",
        "File of the definition, relative to the import root: in the old release for name_removed, "
        "and otherwise in the new one. NULL if unknown.",
    ),
    nullable("line", "INTEGER", "Line of the definition in that file. NULL if unknown."),
    nullable(
        "was_deprecated",
        "BOOLEAN",
        "Whether the old release had deprecated what is removed. NULL if that is unknown, or if "
        "the change removes nothing.",
    ),
    nullable(
        "bump",
        "VARCHAR",
        "The release that the change needs by semantic versioning: major, minor or patch. NULL if "
        "the change is not proven.",
    ),
)

CHANGES = Table(
    "changes",
    grain="change between two consecutive loaded releases, as `sigmart diff --all` lists it",
    key=("old_id", "new_id", "position"),
    derived_from=("snapshots", "names", "api", "deprecations"),
    references=(Reference("release_pairs", ("old_id", "new_id")),),
    columns=(
        *PAIR_COLUMNS,
        *DIFF_COLUMNS,
        Column("position", "INTEGER", "Place in the diff, from 1. The most severe come first."),
        *_DATE_COLUMNS,
        nullable("noted_in", "VARCHAR", "The version between the two that the library names."),
        nullable("noted_by", "VARCHAR", "Where it does so: docstring, or notice (a deprecation)."),
    ),
)

EXACT_CHANGES = Table(
    "exact_changes",
    grain="time that a callable or parameter was added, changed or removed, as "
    "`sigmart show --exact` found it",
    columns=(
        Column("library", "VARCHAR", "Top-level import name, such as sklearn."),
        Column("name", "VARCHAR", "The public name that was searched for."),
        nullable("param", "VARCHAR", "The parameter. NULL for the callable itself."),
        Column("event", "VARCHAR", "added, changed or removed."),
        Column("version", "VARCHAR", "The first release in which it is so."),
        nullable("released_at", "TIMESTAMP", "When that was released, in UTC. NULL if unknown."),
        nullable("after", "VARCHAR", "The last release before it that was read."),
        nullable("old_written", "VARCHAR", "The old default as the signature has it."),
        nullable("new_written", "VARCHAR", "The new default as the signature has it."),
        nullable("old_effective", "VARCHAR", "The value that applied before. NULL if unknown."),
        nullable("new_effective", "VARCHAR", "The value that applies after. NULL if unknown."),
        Column("is_exact", "BOOLEAN", "False if a release between the two could not be read."),
        Column("searched_until", "VARCHAR", "The newest release that the search covered."),
        Column("searched_at", "TIMESTAMP", "When it searched, in UTC."),
    ),
)

CONCEPTS = Table(
    "concepts",
    grain="name that stands for a concept, from the starter map and from your own CSV file",
    columns=(
        Column("concept", "VARCHAR", "The shared idea, such as learning_rate or adam."),
        Column("name", "VARCHAR", "The name of a parameter, or the dotted name of a callable."),
        nullable("library", "VARCHAR", "The only library where it means that. NULL for all."),
        Column("kind", "VARCHAR", "parameter or callable."),
    ),
)

USER_FILES = Table(
    "user_files",
    grain="SQL or concepts file of your own that sigmart.toml names",
    columns=(
        Column("path", "VARCHAR", "Where the file was read from."),
        nullable("text", "VARCHAR", "Its content. NULL if it cannot be read."),
        nullable("error", "VARCHAR", "Why it is not in use. NULL if it is."),
    ),
)

HISTORY_TABLES = (RELEASES, CHANGES, RELEASE_PAIRS)
DERIVED_TABLES = (*HISTORY_TABLES, EXACT_CHANGES, CONCEPTS, USER_FILES)
ALL_TABLES = (*TABLES, *DERIVED_TABLES)

"""Fills the tables that say which releases exist, and dates the changes between them."""

from sigmart_warehouse.core.libraries import normalize_name
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import Manifest
from sigmart_warehouse.publish.stamp import digest_of
from sigmart_warehouse.publish.state_table import (
    Connection,
    insert_records,
    read_state,
    write_state,
)
from sigmart_warehouse.schema.declarations import quote_text
from sigmart_warehouse.schema.sql_catalog import sql_files

_DATE = """
UPDATE {table} SET changed_in = dated.changed_in, changed_at = dated.changed_at,
    is_exact = dated.is_exact
FROM temp.dated
WHERE {table}.new_id = dated.new_id AND dated.position = {position}
"""


def write_listings(connection: Connection, manifest: Manifest) -> list[str]:
    """Store what the index lists and what searches found. Returns the libraries where it is new."""
    listed_as = {
        (snapshot.library, normalize_name(snapshot.distribution or ""))
        for snapshot in manifest.snapshots
    }
    wanted = {name: digest_of(listing) for name, listing in manifest.listings.items()}
    stored = read_state(connection, "listing")
    names = sorted({name for name, _ in wanted.items() ^ stored.items()})
    libraries = {library for library, name in listed_as if name in names}
    if names:
        outdated = ", ".join(map(quote_text, names))
        connection.execute(f"DELETE FROM internal.listed_releases WHERE listed_as IN ({outdated})")
        records = [
            {"listed_as": name, "version_key": version_key(release.version), **release._asdict()}
            for name in names
            for release in manifest.listings.get(name, ())
        ]
        insert_records(connection, "internal.listed_releases", records)
        write_state(connection, "listing", wanted)

    loaded = {library for library, _ in listed_as}
    found = [row for row in manifest.exact_changes if row["library"] in loaded]
    if read_state(connection, "exact") != (state := {"rows": digest_of(found)}):
        connection.execute("TRUNCATE exact_changes")
        insert_records(connection, "exact_changes", found)
        write_state(connection, "exact", state)
        libraries.update(row["library"] for row in found)
    return sorted(libraries)


def write_releases(connection: Connection) -> None:
    """Compute the table `releases` from the snapshots and the listings."""
    rows = sql_files()["known_releases"].code
    connection.execute(f"TRUNCATE releases; INSERT INTO releases BY NAME\n{rows}")


def date_changes(connection: Connection, condition: str) -> None:
    """Set the dates of the pairs of releases that meet the condition, and of their changes."""
    pairs = f"FROM release_pairs WHERE {condition}"
    if connection.execute(f"{pairs} LIMIT 1").fetchall():
        statements = [
            f"CREATE TEMP TABLE undated_pairs AS {pairs}",
            f"CREATE TEMP TABLE dated AS\n{sql_files()['dated_changes'].code}",
            _DATE.format(table="release_pairs", position=0),
            _DATE.format(table="changes", position="changes.position"),
            "DROP TABLE temp.undated_pairs; DROP TABLE temp.dated",
        ]
        connection.execute("\n;".join(statements))

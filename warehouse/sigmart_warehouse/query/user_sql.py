"""The users' own analyses and audit rules, as the published warehouse has them."""

from dataclasses import dataclass, field

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.schema.sql_catalog import SqlFile
from sigmart_warehouse.schema.user_sql import is_sql_path, parse_user_sql

_FILES = "SELECT path, text, error FROM user_files"


@dataclass
class UserSql:
    """The files that are in use by name, and those that failed with their errors."""

    files: dict[str, SqlFile] = field(default_factory=dict)
    failed: list[tuple[SqlFile, str]] = field(default_factory=list)

    def raise_if_failed(self, name: str) -> None:
        """Raise the error of the analysis or rule of this name, if it could not be installed."""
        for file, error in self.failed:
            if name in (file.name, file.fields.get("rule")) and file.name not in self.files:
                raise SigmartError(file.path, "is not in use", error)


def user_sql(home: Home) -> UserSql:
    """Read the users' SQL files from the warehouse."""
    found, rows = UserSql(), []
    if home.database.is_file():
        with connect(home) as connection:
            rows = connection.execute(_FILES).fetchall()
    for path, text, error in rows:
        if is_sql_path(path):
            file = parse_user_sql(path, text or "")
            if error:
                found.failed.append((file, error))
            else:
                found.files[file.name] = file
    return found

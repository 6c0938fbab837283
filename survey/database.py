"""What differs between SQLite and PostgreSQL."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections

PREPARING = 7_150_001  # any number, the same in every process
# SQLite holds such a database in memory, and the excess in a temporary file that no kill leaves.
NAMELESS = "file:"
CACHE_KILOBYTES = 32_000


@contextmanager
def snapshot(alias: str = DEFAULT_DB_ALIAS) -> Iterator[None]:
    """Lets queries read the database as of one moment, while others write. They cannot write."""
    connection = connections[alias]
    if connection.in_atomic_block or connection.settings_dict["NAME"] == NAMELESS:
        yield
    elif connection.vendor == "sqlite":
        # From a copy: as long as anyone reads the database itself, nothing can be erased from it.
        copy = connections[alias] = connections.create_connection(alias)
        copy.settings_dict = scratch_settings()
        try:
            connection.ensure_connection()
            copy.ensure_connection()
            with connection.wrap_database_errors:
                connection.connection.backup(copy.connection)
            copy.connection.execute("PRAGMA query_only = ON")
            yield
        finally:
            connections[alias] = connection
            copy.close()
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def pragma(text: str) -> int:
    """Runs one of SQLite's PRAGMA statements, and returns its number."""
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA {text}")
        return int((cursor.fetchone() or [0])[0])


def scratch_settings() -> dict[str, Any]:
    """Returns the settings of an empty SQLite database that ends with its connection."""
    own = {"ENGINE": "django.db.backends.sqlite3", "NAME": NAMELESS}
    in_memory = {"init_command": f"PRAGMA cache_size = -{CACHE_KILOBYTES}"}
    return dict(connections.settings[DEFAULT_DB_ALIAS]) | own | {"OPTIONS": in_memory}


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Keeps other servers out of a block. Those that share a PostgreSQL may start together."""
    if connection.vendor == "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [PREPARING])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [PREPARING])


def insert_rows(
    table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]], alias: str = DEFAULT_DB_ALIAS
) -> None:
    """Inserts rows as they are, several times faster than models would be."""
    connection = connections[alias]
    quote = connection.ops.quote_name
    target = f"{quote(table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            # Many rows to a statement, within the 999 parameters that every SQLite takes.
            marks, rest = f"({', '.join('?' * len(columns))})", iter(rows)
            while some := list(islice(rest, 999 // len(columns))):
                # OR FAIL spares a journal for each statement. The transaction undoes a failure.
                sql = f"INSERT OR FAIL INTO {target} VALUES {', '.join([marks] * len(some))}"
                connection.connection.execute(sql, list(chain(*some)))
            return
        with cursor.cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

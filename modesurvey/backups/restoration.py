"""Reading a backup into the database, all of it or nothing."""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, cast
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connections, transaction
from django.db.models import BinaryField, Field, IntegerField, JSONField

from generator.errors import InputError
from modesurvey.backups.archive import FORMAT, MANIFEST, write_backup
from modesurvey.backups.release_tables import TRANSIENT, Schema
from survey.database import insert_rows, scratch_settings
from survey.erasure import erase_deleted
from survey.models.marks_field import MarksField

STAGING = "staging"
MAX_LINE_BYTES = 100 * 10**6
DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError),
    *(ValueError, TypeError, LookupError, AttributeError),
    *(ValidationError, IntegrityError, DataError),
)


def restore(path: Path, before_overwriting: Callable[[], object]) -> dict[str, int]:
    """Returns each table's number of rows. The database must have the current tables."""
    with path.open("rb") as file:
        try:
            archive, schema = ZipFile(file), Schema()
            manifest = _manifest(archive, schema)
            if set(map(tuple, manifest["migrations"])) == schema.known:
                return _load(archive, manifest, DEFAULT_DB_ALIAS, before_overwriting)
            with _upgraded(archive, manifest) as current:
                return _load(
                    current, _manifest(current, schema), DEFAULT_DB_ALIAS, before_overwriting
                )
        except InputError:
            raise
        except (*DAMAGE, OSError) as error:
            raise InputError(
                f"{path.name} is damaged or is no backup ({type(error).__name__}: "
                f"{str(error)[:100]}). Nothing was changed."
            ) from None


def _manifest(archive: ZipFile, schema: Schema) -> dict[str, Any]:
    with archive.open(MANIFEST) as file:
        manifest: dict[str, Any] = json.loads(file.read(10**6))
    if manifest["format"] != FORMAT:
        raise InputError(
            "The backup has a newer format, and nothing was changed. Upgrade modesurvey."
        )
    schema.refuse_newer(map(tuple, manifest["migrations"]), "The backup")
    return manifest


@contextmanager
def _upgraded(archive: ZipFile, manifest: dict[str, Any]) -> Iterator[ZipFile]:
    """Gives an older backup in the current format, by migrating it in a scratch database."""
    with TemporaryFile(dir=settings.DATA_FOLDER) as file:
        connections.settings[STAGING] = scratch_settings()
        try:
            latest = dict(sorted(map(tuple, manifest["migrations"])))
            Schema(STAGING).executor.migrate(list(latest.items()))
            _load(archive, manifest, STAGING, bool)
            executor = Schema(STAGING).executor
            executor.migrate(executor.loader.graph.leaf_nodes())
            write_backup(file, STAGING)
        finally:
            connections[STAGING].close()
            del connections[STAGING], connections.settings[STAGING]
        yield ZipFile(file)


def _load(
    archive: ZipFile, manifest: dict[str, Any], alias: str, before_overwriting: Callable[[], object]
) -> dict[str, int]:
    connection, tables = connections[alias], Schema(alias).tables()
    if manifest["rows"].keys() != tables.keys() - TRANSIENT:
        raise ValueError("its tables are not those of its release")
    for table in manifest["rows"]:
        columns = json.dumps(manifest["columns"][table]).encode()
        with archive.open(f"{table}.jsonl") as file:
            digest = hashlib.file_digest(cast(Any, file), partial(hashlib.sha256, columns))
        if digest.hexdigest() != manifest["sha256"][table]:
            raise ValueError(f"{table} fails its checksum")
    before_overwriting()
    with transaction.atomic(alias), connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), list(tables)):
            cursor.execute(statement)
        for table, expected in manifest["rows"].items():
            fields = {field.attname: field for field in tables[table]._meta.fields}
            order = [fields.pop(name) for name in manifest["columns"][table]]
            readers, count = [_reader(field, connection) for field in order], 0
            with archive.open(f"{table}.jsonl") as file:
                for line in iter(partial(file.readline, MAX_LINE_BYTES), b""):
                    rows = json.loads(line)
                    paired = zip(readers, zip(*rows, strict=True), strict=True)
                    read = zip(*(map(reader, values) for reader, values in paired), strict=True)
                    insert_rows(table, [str(field.column) for field in order], read, alias)
                    count += len(rows)
            if count != expected or fields:
                raise ValueError(f"{table} is incomplete")
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
        if alias == DEFAULT_DB_ALIAS:
            erase_deleted()
    return dict(manifest["rows"])


def _reader(field: "Field[Any, Any]", connection: Any) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        return field.get_db_prep_save(field.to_python(value), connection)

    if field.is_relation or isinstance(field, IntegerField):
        return lambda value: value if type(value) is int else read(value)
    if isinstance(field, JSONField | MarksField):
        return lambda value: None if value is None else json.dumps(value, allow_nan=False)
    if isinstance(field, BinaryField):
        return lambda value: bytes(field.to_python(str(value)))
    return lru_cache(maxsize=4096, typed=True)(read)  # most values come again and again

"""Writing a backup: a ZIP of every table as JSON lines, which either engine can read back."""

import hashlib
import json
from base64 import b64encode
from datetime import date
from itertools import islice
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS

from generator.files.disk import replacing
from modesurvey.backups.release_tables import TRANSIENT, Schema
from survey.database import snapshot

FORMAT = 1
MANIFEST = "manifest.json"
ROWS_PER_LINE = {"survey_answer": 5000, "survey_respondent": 500}  # others' rows can be long


def write_backup(output: IO[bytes], alias: str = DEFAULT_DB_ALIAS) -> dict[str, int]:
    """Writes the database as of one moment, and returns each table's number of rows."""
    with snapshot(alias), ZipFile(output, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        schema, tables, counts, digests = Schema(alias), {}, {}, {}
        for table, model in sorted(schema.tables().items()):
            if table in TRANSIENT:
                continue
            tables[table] = [field.attname for field in model._meta.fields]
            rows = model._base_manager.using(alias).order_by("pk").values_list(*tables[table])
            each, size, counts[table] = rows.iterator(100), ROWS_PER_LINE.get(table, 1), 0
            digest = hashlib.sha256(json.dumps(tables[table]).encode())
            with archive.open(f"{table}.jsonl", "w", force_zip64=True) as file:
                while line := list(islice(each, size)):
                    file.write(text := json.dumps(line, default=_as_text).encode() + b"\n")
                    digest.update(text)
                    counts[table] += len(line)
            digests[table] = digest.hexdigest()
        about = {
            "format": FORMAT,
            "version": settings.VERSION,
            "migrations": sorted(schema.applied),
        }
        archive.writestr(
            MANIFEST, json.dumps(about | {"columns": tables, "rows": counts, "sha256": digests})
        )
    return counts


def _as_text(value: date | bytes) -> str:
    return value.isoformat() if isinstance(value, date) else b64encode(value).decode()


def save_backup(path: Path) -> dict[str, int]:
    with replacing(path, private=True) as file:
        return write_backup(file.buffer)


def summary(counts: dict[str, int]) -> str:
    nouns = {
        "survey_study": ("study", "studies"),
        "survey_answer": ("answer", "answers"),
        "auth_user": ("account", "accounts"),
    }
    return ", ".join(
        f"{counts[key]:,} {nouns[key][counts[key] != 1]}" for key in nouns if key in counts
    )

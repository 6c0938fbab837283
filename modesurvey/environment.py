"""What the settings read from the environment and the data folder."""

import os
import re
import secrets
import tempfile
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

SETTINGS = ["MODESURVEY_DATA", "MODESURVEY_URL", "MODESURVEY_SECRET_KEY", "DATABASE_URL"]
LEAST_KEY_LENGTH = 50
DATABASE_FILE = "modesurvey.sqlite3"


def refuse_mistyped() -> None:
    """Refuses a mistyped setting, since ignoring it could put the data somewhere else."""
    unset = [name for name in SETTINGS if name not in os.environ]
    for name in os.environ.keys() - SETTINGS:
        near = get_close_matches(name.upper(), unset, 1, cutoff=0.91)
        if near or name.upper().startswith("MODESURVEY_"):
            fix = f"Did you mean {near[0]}?" if near else f"The settings are {', '.join(SETTINGS)}."
            raise ImproperlyConfigured(f"{name} is set, and is not a setting. {fix}")


def named_folder() -> Path:
    named = os.environ.get("MODESURVEY_DATA")
    return Path(named).expanduser() if named else user_data_path("modesurvey", appauthor=False)


def data_folder() -> Path:
    (folder := named_folder()).mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def secret_key(folder: Path) -> str:
    if key := os.environ.get("MODESURVEY_SECRET_KEY"):
        if len(key) < LEAST_KEY_LENGTH:
            raise ImproperlyConfigured(
                f"MODESURVEY_SECRET_KEY needs {LEAST_KEY_LENGTH} or more random characters."
            )
        return key
    path = folder / "secret_key"
    if not path.exists():
        # Renamed into place, so that it is private from the start and never seen half-written.
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        Path(draft.name).replace(path)
    return path.read_text().strip()


def public_url() -> str:
    """Returns an address such as "https://study.example.org", or "" where none is set."""
    url = os.environ.get("MODESURVEY_URL", "").strip().rstrip("/").lower()
    if url and not re.fullmatch(r"https?://[\w.-]+(:\d+)?", url):
        raise ImproperlyConfigured(
            f"MODESURVEY_URL is {url!r}. Give an address without a path, "
            "such as https://study.example.org."
        )
    return url


def database(folder: Path) -> dict[str, Any]:
    if url := os.environ.get("DATABASE_URL"):
        try:
            if urlsplit(url).scheme in {"postgres", "postgresql"}:
                found = dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
                # A respondent is soon told that it is down, and cursors work within a snapshot.
                options = {"connect_timeout": 5} | found.get("OPTIONS", {})
                return dict(found) | {"OPTIONS": options, "DISABLE_SERVER_SIDE_CURSORS": True}
        except ValueError:
            pass
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME."
        )
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / DATABASE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Otherwise a transaction that reads and then writes fails at once beside another.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # secure_delete overwrites most of what is deleted; survey.erasure does the rest.
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
            ),
        },
    }

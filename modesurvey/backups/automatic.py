"""The backups made before an upgrade or a restore. Withdrawals miss them, so they expire."""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from modesurvey.backups.archive import save_backup

# Only a name of exactly this form expires: not those of 0.2.0, nor a copy that someone renamed.
EXPIRING = re.compile(r"[\d-]{10}-before-[\w.+-]+-[0-9a-f]{6}-expires-([\d-]{10})\.zip")
# What `replacing` leaves when it is killed.
DRAFT = re.compile(r"\.[0-9a-f]{16}\.part")


@dataclass(frozen=True)
class AutomaticBackup:
    path: Path
    expires: date

    def __str__(self) -> str:
        return f"{self.path}, which will be deleted on {self.expires} unless you rename it"


def automatic_backup(occasion: str) -> AutomaticBackup:
    today = timezone.localdate()
    expires = today + timedelta(settings.BACKUP_DAYS)
    _folder().mkdir(exist_ok=True)
    path = _folder() / f"{today}-before-{occasion}-{secrets.token_hex(3)}-expires-{expires}.zip"
    save_backup(path)
    return AutomaticBackup(path, expires)


def remove_expired() -> None:
    for path in _folder().glob("*"):
        with suppress(FileNotFoundError):  # another process was quicker
            if _has_expired(path):
                path.unlink()


def _has_expired(path: Path) -> bool:
    today = timezone.localdate()
    if DRAFT.fullmatch(path.name):
        written = datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
        return (today - written).days >= settings.BACKUP_DAYS
    named = EXPIRING.fullmatch(path.name)
    return named is not None and named[1] <= today.isoformat()


def _folder() -> Path:
    return Path(settings.DATA_FOLDER, "backups")

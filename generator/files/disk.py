"""Reading and writing users' files."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from generator.errors import InputError

# The first that fits is taken: left to choose, charset-normalizer garbles short files.
USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True)
class UserFile:
    """From disk or from an upload. It is only ever held in memory."""

    name: str
    content: bytes

    def text(self, encoding: str | None = None) -> str:
        try:
            text = self.content.decode(encoding) if encoding else _usual_text(self.content)
        except (LookupError, ValueError) as error:
            raise InputError(f"{self.name} cannot be read with --encoding: {error}.") from None
        if text is None or "\0" in text:
            raise InputError(
                f"{self.name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
                "Save it as UTF-8 text (for a spreadsheet, as CSV or XLSX)."
            )
        return text.removeprefix("\ufeff")


def check_size(name: str, size: int, max_megabytes: int) -> None:
    if size > max_megabytes * 10**6:
        raise InputError(f"{name} is larger than the limit of {max_megabytes} MB.")


def read_file(path: Path, max_megabytes: int) -> UserFile:
    with path.open("rb") as file:
        content = file.read(max_megabytes * 10**6 + 1)
    check_size(path.name, len(content), max_megabytes)
    return UserFile(path.name, content)


def _usual_text(content: bytes) -> str | None:
    fits = from_bytes(
        content, cp_isolation=USUAL_ENCODINGS, threshold=1, preemptive_behaviour=False
    )
    match = min(fits, key=lambda fit: USUAL_ENCODINGS.index(fit.encoding), default=None)
    return None if match is None else str(match)


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` only once it is whole. Bytes go to `.buffer`."""
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            if private:
                draft.chmod(0o600)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)

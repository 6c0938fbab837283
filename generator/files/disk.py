"""Reading a user's file into memory, decoding it, and replacing a file in one step."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from generator.errors import InputError

# The first that fits is taken. The last fits any bytes, and writes them back unchanged.
USUAL_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]


@dataclass(frozen=True)
class UserFile:
    """A file from disk or from an upload. It is only ever held in memory."""

    name: str
    content: bytes

    def text(self) -> str:
        return self.decoded()[0]

    def decoded(self, encoding: str | None = None) -> tuple[str, str]:
        """Returns the text without its byte-order mark, and the name of its encoding."""
        from bs4 import UnicodeDammit  # slow to load, and most commands decode nothing

        if encoding or not self.content:
            try:
                text = self.content.decode(encoding or "utf-8")
            except (LookupError, ValueError) as error:
                raise InputError(f"{self.name} cannot be read with --encoding: {error}.") from None
        else:
            found = UnicodeDammit(self.content, user_encodings=USUAL_ENCODINGS)
            text, encoding = found.unicode_markup or "", found.original_encoding
        if "\0" in text:
            raise InputError(
                f"{self.name} is not text, or its --encoding must be named. "
                "Save it as UTF-8 text (for a spreadsheet, as CSV or XLSX)."
            )
        return text.removeprefix("\ufeff"), encoding or "utf-8"


def check_size(name: str, size: int, max_megabytes: int) -> None:
    if size > max_megabytes * 10**6:
        raise InputError(f"{name} is larger than the limit of {max_megabytes} MB.")


def read_file(path: Path, max_megabytes: int) -> UserFile:
    with path.open("rb") as file:
        content = file.read(max_megabytes * 10**6 + 1)
    check_size(path.name, len(content), max_megabytes)
    return UserFile(path.name, content)


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[TextIO]:
    """Yields a UTF-8 file that replaces `path` only once it is whole. Bytes go to `.buffer`."""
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

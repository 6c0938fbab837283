"""A study's preregistration as plain data, which a dataset and a replication package carry."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NotRequired, TypedDict
from zipfile import ZipFile

from analysis.study.item_kinds import COLUMN

# JSON has no line break within a text, so the last such heading is the document's own.
APPENDIX = "\n\nAppendix: what is frozen, as JSON\n\n"
RECORD_FILE = "preregistration.json"


class FrozenMethod(TypedDict):
    label: str
    in_sample: bool
    version: NotRequired[str]
    """Of a built-in method."""
    picks: NotRequired[str]
    """An own method's K for each main item, with spaces between."""


class Facts(TypedDict):
    """What a study is on one day, as far as a preregistration freezes it."""

    day: str
    modesurvey: str
    respondents: dict[str, int]
    """How many real ones had "answered", had been "deleted" with an import, and had "withdrawn"."""
    corrections: int
    exclusion_rules: list[str]
    methods: dict[str, FrozenMethod]
    settings: dict[str, Any]
    words: dict[str, str]
    items: dict[str, dict[str, Any]]


class Frozen(Facts):
    primary: list[str]
    """Two methods' keys, or one that is compared with the typical person."""
    sample_size: int
    hypothesis: str
    kind: NotRequired[str]
    """The kind of items that the comparison is on. Earlier documents knew one only."""


def registered_kind(frozen: Frozen) -> str:
    return frozen.get("kind", COLUMN)


def main_names(frozen: Frozen, kind: str) -> list[str]:
    return [
        name
        for name, each in frozen["items"].items()
        if each["role"] == "main" and each.get("kind", COLUMN) == kind
    ]


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True)
class Preregistered:
    documents: Sequence[str]
    """The last one holds. It replaced the others before any real answer."""
    changes: Sequence[str] = ()
    """The departures that only the stored study shows, each as a sentence."""
    notes: Sequence[str] = ()
    """What the researchers added later, each after its day."""

    @property
    def document(self) -> str:
        return self.documents[-1]

    @property
    def hash(self) -> str:
        return sha256(self.document)

    @property
    def earlier_hashes(self) -> list[str]:
        return [sha256(each) for each in self.documents[:-1]]

    @cached_property
    def frozen(self) -> Frozen:
        """Returns what the document's appendix says, so that the hash covers all that is used."""
        found: Frozen = json.loads(self.document.rpartition(APPENDIX)[2])
        return found

    @property
    def followed_answers(self) -> bool:
        return any(self.frozen["respondents"].values())

    def files(self) -> Iterator[tuple[str, str]]:
        """Yields the name and content of each of its files in a replication package."""
        earlier = [f"preregistration-replaced-{at}.txt" for at in range(1, len(self.documents))]
        names = [*earlier, "preregistration.txt"]
        yield from zip(names, self.documents, strict=True)
        hashes = dict(zip(names, map(sha256, self.documents), strict=True))
        about = asdict(self) | {"documents": hashes}
        yield RECORD_FILE, json.dumps(about, indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_package(cls, archive: ZipFile) -> "Preregistered | None":
        """Returns what `files` put there. A document that fails its hash raises a ValueError."""
        if RECORD_FILE not in archive.namelist():
            return None
        about, documents = json.loads(archive.read(RECORD_FILE)), []
        for name, expected in about["documents"].items():
            documents.append(archive.read(name).decode())
            if sha256(documents[-1]) != expected:
                raise ValueError(f"{name} does not match its hash")
        return cls(documents, about["changes"], about["notes"])

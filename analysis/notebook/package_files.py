"""The files of a replication package, which are only ever read as data."""

import csv
import io
from dataclasses import dataclass
from zipfile import ZipFile

from generator.errors import InputError

MAX_MEGABYTES = 1000
HOLDS = {
    "tables/stimuli.csv": "the items’ values, so no method can be run",
    "tables/responses.csv": "the respondents’ answers, so no agreement can be computed",
    "tables/respondents.csv": "the list of respondents, so no agreement can be computed",
}


@dataclass(frozen=True)
class PackageFiles:
    name: str
    archive: ZipFile

    def __post_init__(self) -> None:
        if sum(each.file_size for each in self.archive.infolist()) > MAX_MEGABYTES * 10**6:
            raise InputError(f"{self.name} unpacks to more than {MAX_MEGABYTES:,} MB, the limit.")
        if not self.has("run.json"):
            raise InputError(
                f"{self.name} is not a replication package: it has no run.json. "
                "`modesurvey report` writes one."
            )

    def has(self, file: str) -> bool:
        return file in self.archive.namelist()

    def text(self, file: str) -> str:
        if self.has(file):
            return self.archive.read(file).decode("utf-8-sig")
        if file in HOLDS:
            raise InputError(
                f"{self.name} withholds {HOLDS[file]}: it has no {file}. Ask its authors for that "
                "file, or read the other tables as they are, with pandas.read_csv."
            )
        raise InputError(f"{self.name} is incomplete: it has no {file}.")

    def records(self, table: str, folder: str = "") -> list[dict[str, str]]:
        """Returns the rows of a small table, or none if the study does not have it."""
        file = f"{folder}tables/{table}.csv"
        return list(csv.DictReader(io.StringIO(self.text(file)))) if self.has(file) else []

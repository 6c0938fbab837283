"""`load_study`: a study's results in a notebook or a script, without any set-up."""

import os
import pickle
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from analysis.notebook.loaded_study import LoadedStudy
from analysis.notebook.package_reader import read_package
from analysis.notebook.source import Source
from analysis.study.item_kinds import SCATTER
from analysis.study.pooling.compatibility import check_count
from analysis.study.result_options import Options
from generator.errors import InputError
from modesurvey import environment, shadowing

Named = str | os.PathLike[str]


def load_study(
    *studies: Named | Sequence[Named],
    data: Named | None = None,
    include_unfinished: bool | None = None,
    include_excluded: bool | None = None,
    interval: str | None = None,
    kind: str | None = None,
) -> LoadedStudy:
    """Open a study by its slug or its replication package, or several together. Nothing is written.

    A slug is looked up in the folder `data`, or else where the command looks. The other options
    are those of `modesurvey export`; a package keeps those it was written with, unless they are
    given. `kind` is "column" or "scatter", for a study with both kinds of items.
    Unusable input raises a `ValueError` that names the cause.
    """
    named: list[Any] = [
        each for some in studies for each in (some if isinstance(some, list | tuple) else [some])
    ]
    if not named or not all(isinstance(each, str | os.PathLike) for each in named):
        raise InputError("Give a study’s slug, or the path of its replication package.")
    check_count(len(named))
    slugs = [each for each in named if isinstance(each, str) and re.fullmatch(r"[-\w]+", each)]

    def read(kind: str) -> list[Source]:
        stored = _read_stored(slugs, data, kind) if slugs else {}
        return [stored.get(each) or read_package(Path(each).expanduser(), kind) for each in named]

    sources = read(str(kind or ""))
    if len({each.dataset.kind for each in sources}) > 1 and all(
        SCATTER in each.kinds for each in sources
    ):
        sources = read(kind := SCATTER)  # the only kind that they share

    written = {source.options for source in sources}
    given: dict[str, Any] = {
        "unfinished": include_unfinished,
        "excluded": include_excluded,
        "interval": interval,
    }
    options = written.pop() if len(written) == 1 else Options()
    options = replace(options, **{key: value for key, value in given.items() if value is not None})
    if both := [each.slug for each in sources if each.kinds[1:]]:
        options = replace(options, kind=sources[0].dataset.kind)
    study = LoadedStudy(sources, options)
    if both and not kind:
        advice = f'For the scatter plots of {both[0]}, give kind="{SCATTER}".'
        warnings.warn(f"{options.kind_note} {advice}", stacklevel=2)
    for note in study.notes:
        warnings.warn(note, stacklevel=2)
    return study


def _read_stored(slugs: list[str], data: Named | None, kind: str) -> dict[object, Source]:
    """Returns the studies by slug, as another process reads them.

    Django takes one database for each process, sets its time zone and logging, and refuses queries
    beside an event loop such as Jupyter's.
    """
    variables, file = dict(os.environ), ""
    if data is not None or not variables.get("DATABASE_URL"):
        variables.pop("DATABASE_URL", None)
        folder = environment.named_folder() if data is None else Path(data).expanduser()
        if not Path(file := str((folder / environment.DATABASE_FILE).resolve())).is_file():
            raise InputError(
                f"There is no study {slugs[0]!r}, since {folder} holds no database. Name the data "
                "folder with data=…, or give the path of a replication package."
            )
    # The settings write a key into their data folder, so they get one of their own.
    with tempfile.TemporaryDirectory() as scratch:
        variables["MODESURVEY_DATA"] = scratch
        variables["PYTHONPATH"] = os.pathsep.join([*map(str, sys.path), str(shadowing.ROOT)])
        command = [sys.executable, "-P", "-m", "modesurvey.study_reader", file, kind, *slugs]
        done = subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"The study could not be read:\n{done.stderr.decode(errors='replace')}")
    if isinstance(found := pickle.loads(done.stdout), InputError):
        raise found
    return dict(zip(slugs, found, strict=True))

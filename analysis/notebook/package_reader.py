"""Reading a replication package back into a dataset."""

import csv
import json
import tomllib
import zlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd

from analysis.agreement.ratings import NO_ANSWER
from analysis.methods.registry import METHODS, runnable
from analysis.methods.states import checked
from analysis.notebook.early_package import LACKS, early_description, early_respondents
from analysis.notebook.frames import read_frame, unescaped
from analysis.notebook.other_answers import other_answers
from analysis.notebook.package_files import PackageFiles
from analysis.notebook.source import Source
from analysis.study.dataset import Answers, AttentionCheck, Dataset, RatedItem, Respondents
from analysis.study.method_names import distinct_keys
from analysis.study.preregistration.record import Preregistered
from analysis.study.report.description import DESCRIPTION_FILE, FORMAT
from analysis.study.result_options import Options
from generator.errors import InputError, listed

Description = dict[str, Any]
DAMAGE = (
    BadZipFile,
    zlib.error,
    csv.Error,
    EOFError,
    RuntimeError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
)


def read_package(path: Path) -> Source:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give a study’s slug, or its package as a ZIP.")
    try:
        with ZipFile(path) as archive:
            return _read(PackageFiles(path.name, archive))
    except InputError:
        raise
    except DAMAGE as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise InputError(f"{path.name} is damaged, or no replication package ({cause}).") from error


def _read(files: PackageFiles) -> Source:
    is_early = not files.has(DESCRIPTION_FILE)
    about = {} if is_early else json.loads(files.text(DESCRIPTION_FILE))
    if about.get("format", FORMAT) > FORMAT:
        raise InputError(f"{files.name} is from a newer release. Upgrade modesurvey.")
    run, design = json.loads(files.text("run.json")), tomllib.loads(files.text("study.toml"))
    tables = {name: files.text(f"tables/{name}.csv") for name in ("stimuli", "responses")}
    stimuli, responses = map(read_frame, tables.values())
    notes, caveats = [], {}
    if is_early:
        about = early_description(files, design, list(stimuli["item"].unique()))
        tables["respondents"] = early_respondents(responses)
        notes.append(
            f"{files.name} is from modesurvey {run['versions']['modesurvey']}. Its figures are "
            "computed anew, by today’s methods and statistics, and may differ from its own tables. "
            "It names no waves."
        )
        caveats = dict.fromkeys(["quality", "respondents"], f"{files.name} {LACKS}.")
    else:
        tables["respondents"] = files.text("tables/respondents.csv")
    people = read_frame(tables["respondents"]).fillna({"excluded": "", "wave": ""})
    titles = ("finished", "excluded", "source", "pages_saved", "respondent", "wave")
    kinds = (bool, str, str, int, str, str)
    dataset = Dataset(
        _items(files, about, stimuli),
        about["options"],
        Respondents(
            *(
                np.array(people[title].tolist(), kind)
                for title, kind in zip(titles, kinds, strict=True)
            )
        ),
        answers := _answers(about, responses, pd.Index(people["respondent"])),
        [AttentionCheck(**each) for each in about["checks"]],
        simulated=about["simulated"],
        page_count=about["page_count"],
        exclusion_rules=about["exclusion_rules"],
        answers_are_counts=about["answers_are_counts"],
        preregistered=Preregistered.from_package(files.archive),
        notes=notes,
        questions=(questions := about.get("questions", {})),
        others=other_answers(questions, responses, answers),
    )
    if (lacking := about.get("answers", 0) - len(answers.value)) > 0:
        notes.append(
            f"{files.name} withholds {lacking:,} of its {about['answers']:,} answers, so these "
            "figures may differ from its own tables."
        )
    options = Options(**run["options"])
    return Source(
        design["slug"],
        design["title"],
        _with_methods(dataset, files, about),
        tables,
        options,
        caveats=caveats,
    )


def _items(files: PackageFiles, about: Description, stimuli: pd.DataFrame) -> list[RatedItem]:
    values = {name: own.to_numpy() for name, own in stimuli.dropna().groupby("item")["value"]}
    if lacking := [
        each["name"] for each in about["items"] if unescaped(each["name"]) not in values
    ]:
        raise InputError(
            f"{files.name} withholds the values of {listed(lacking)}, so no method can be run."
        )
    return [
        RatedItem(values=checked(values[unescaped(each["name"])]), **each)
        for each in about["items"]
    ]


def _answers(about: Description, responses: pd.DataFrame, labels: pd.Index) -> Answers:
    names = pd.Index([unescaped(each["name"]) for each in [*about["items"], *about["checks"]]])
    rows = responses[responses["role"] != "practice"]
    answers = Answers(
        labels.get_indexer(rows["respondent"]),
        names.get_indexer(rows["item"]),
        rows["answer"].fillna(NO_ANSWER).to_numpy(np.intp),
        (rows["role"] == "repeat").to_numpy(),
    )
    is_known = (answers.respondent >= 0) & (answers.item >= 0)
    if not (is_known & np.isin(answers.value, range(len(about["options"]) + 1))).all():
        raise ValueError("an answer names an unknown respondent, item or option")
    if rows.duplicated(["respondent", "item", "role"]).any():
        raise ValueError("an answer is listed twice")
    return answers


def _with_methods(dataset: Dataset, files: PackageFiles, about: Description) -> Dataset:
    """Adds the methods to run, and the package's picks for those that cannot be run here."""
    stored: dict[str, dict[str, int]] = defaultdict(dict)
    for row in files.records("choices"):
        stored[unescaped(row["method"])][unescaped(row["item"])] = int(row["k"])
    methods, notes = runnable(about["methods"])[0], list(dataset.notes)
    keys = dict(zip(about["own_methods"], distinct_keys(about["own_methods"]), strict=True))
    for key, version in about["methods"].items():
        if key not in methods:
            keys[key] = key
            notes.append(f"The method {key} cannot be run here, so its picks are the package’s.")
        elif version != METHODS[key].version:
            notes.append(f"The method {key} has changed since {files.name} was written.")
    own = {
        key: [stored[unescaped(name)][unescaped(item.name)] for item in dataset.items]
        for name, key in keys.items()
    }
    tuned = [keys[name] for name in about["tuned_methods"]]
    return replace(dataset, methods=methods, own_methods=own, tuned_methods=tuned, notes=notes)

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
from numpy.typing import NDArray

from analysis.agreement.ratings import NO_ANSWER
from analysis.arrays import Floats
from analysis.methods.states import checked
from analysis.notebook.early_package import LACKS, early_description, early_respondents
from analysis.notebook.frames import read_frame, unescaped
from analysis.notebook.package_answers import other_answers, with_own_breaks
from analysis.notebook.package_background import NO_BACKGROUND, background_of
from analysis.notebook.package_files import PackageFiles
from analysis.notebook.source import Source
from analysis.study.dataset import Answers, AttentionCheck, Dataset, RatedItem, Respondents
from analysis.study.item_kinds import KINDS, SCATTER, check_has_kind, folder_of
from analysis.study.picks.method_names import distinct_keys
from analysis.study.picks.registries import registry_of, runnable_on
from analysis.study.preregistration.record import Preregistered
from analysis.study.preregistration.scope import covered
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


def read_package(path: Path, kind: str = "") -> Source:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give a study’s slug, or its package as a ZIP.")
    try:
        with ZipFile(path) as archive:
            return _read(PackageFiles(path.name, archive), kind)
    except InputError:
        raise
    except DAMAGE as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise InputError(f"{path.name} is damaged, or no replication package ({cause}).") from error


def _read(files: PackageFiles, kind: str) -> Source:
    is_early = not files.has(DESCRIPTION_FILE)
    folders = ["", folder_of(SCATTER)]
    has_both = files.has(folders[1] + DESCRIPTION_FILE)
    folder = folder_of(kind) if has_both else ""
    about = {} if is_early else json.loads(files.text(folder + DESCRIPTION_FILE))
    if about.get("format", FORMAT) > FORMAT:
        raise InputError(f"{files.name} is from a newer release. Upgrade modesurvey.")
    run, design = json.loads(files.text("run.json")), tomllib.loads(files.text("study.toml"))
    tables = {name: files.text(f"tables/{name}.csv") for name in ("stimuli", "responses")}
    stimuli, responses = map(read_frame, tables.values())
    if has_both:
        others = json.loads(files.text(folders[not folder] + DESCRIPTION_FILE))["items"]
        responses = responses[~responses["item"].isin([unescaped(each["name"]) for each in others])]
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
    has_background = files.has(file := "tables/background.csv")
    tables["background"] = files.text(file) if has_background else NO_BACKGROUND
    people = read_frame(tables["respondents"]).fillna({"excluded": "", "wave": ""})
    types = {"finished": bool, "excluded": str, "source": str, "pages_saved": int}
    types |= {"respondent": str, "wave": str}
    statuses: list[Any] = [
        np.array(people[title].tolist(), dtype) for title, dtype in types.items()
    ]
    statuses.append(_levels(files, about))
    dataset = Dataset(
        _items(files, about, stimuli),
        about["options"],
        Respondents(*statuses),
        answers := _answers(about, responses, pd.Index(people["respondent"])),
        [AttentionCheck(**each) for each in about["checks"]],
        simulated=about["simulated"],
        page_count=about["page_count"],
        exclusion_rules=about["exclusion_rules"],
        answers_are_counts=about["answers_are_counts"],
        notes=notes,
        between=about.get("between", ""),
        background=background_of(
            about.get("background", []), tables["background"], people["respondent"].tolist()
        ),
        questions=(questions := about.get("questions", {})),
        others=other_answers(questions, responses, answers),
    )
    if (lacking := about.get("answers", 0) - len(answers.value)) > 0:
        notes.append(
            f"{files.name} withholds {lacking:,} of its {about['answers']:,} answers, so these "
            "figures may differ from its own tables."
        )
    check_has_kind(files.name, kinds := list(KINDS) if has_both else [dataset.kind], kind)
    options = replace(Options(**run["options"]), kind="")
    dataset = _with_methods(dataset, files.records("choices", folder), files.name, about)
    dataset = with_own_breaks(dataset, files.records("breaks", folder))
    return Source(
        design["slug"],
        design["title"],
        covered(dataset, Preregistered.from_package(files.archive), kinds),
        tables,
        options,
        caveats=caveats,
        kinds=kinds,
    )


def _levels(files: PackageFiles, about: Description) -> NDArray[np.str_]:
    """Returns them as they are written, since a data frame would take them for numbers."""
    rows = files.records("respondents") if "between" in about else []
    return np.array([unescaped(row["level"]) for row in rows], str)


def _items(files: PackageFiles, about: Description, stimuli: pd.DataFrame) -> list[RatedItem]:
    values = dict(list(stimuli.dropna(subset=["item", "value"]).groupby("item")))
    if lacking := [
        each["name"] for each in about["items"] if unescaped(each["name"]) not in values
    ]:
        raise InputError(
            f"{files.name} withholds the values of {listed(lacking)}, so no method can be run."
        )
    items = [
        RatedItem(values=_values(values[unescaped(each["name"])]), **each)
        for each in about["items"]
    ]
    for item in items:
        if item.depiction.chart.columns != item.values.ndim:
            raise ValueError(f"the values of {item.name} do not fit its chart")
    return items


def _values(rows: pd.DataFrame) -> Floats:
    if "y" in rows and rows["y"].notna().any():
        return np.column_stack([checked(rows["value"]), checked(rows["y"])])
    return checked(rows["value"].to_numpy())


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


def _with_methods(
    dataset: Dataset, choices: list[dict[str, str]], package: str, about: Description
) -> Dataset:
    """Adds the methods to run, and the package's picks for those that cannot be run here."""
    stored: dict[str, dict[str, int]] = defaultdict(dict)
    for row in choices:
        stored[unescaped(row["method"])][unescaped(row["item"])] = int(row["k"])
    methods, notes = runnable_on(dataset.kind, about["methods"])[0], list(dataset.notes)
    keys = dict(
        zip(about["own_methods"], distinct_keys(about["own_methods"], dataset.kind), strict=True)
    )
    for key, version in about["methods"].items():
        if key not in methods:
            keys[key] = key
            notes.append(f"The method {key} cannot be run here, so its picks are the package’s.")
        elif version != registry_of(dataset.kind)[key].version:
            notes.append(f"The method {key} has changed since {package} was written.")
    own = {
        key: [stored[unescaped(name)][unescaped(item.name)] for item in dataset.items]
        for name, key in keys.items()
    }
    tuned = [keys[name] for name in about["tuned_methods"]]
    return replace(dataset, methods=methods, own_methods=own, tuned_methods=tuned, notes=notes)

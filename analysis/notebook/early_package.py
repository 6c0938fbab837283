"""What release 0.2.0 left out of its packages, rebuilt from what it put in."""

import hashlib
from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd

from analysis.methods.registry import METHODS, runnable
from analysis.notebook.frames import unescaped
from analysis.notebook.package_files import PackageFiles
from generator.families import FAMILIES
from generator.histogram import DEFAULT_BINS
from survey.count_labels import read_as_counts
from survey.respondent.words import option_labels

LACKS = "withholds those who started and answered nothing, and everyone’s wave"


def early_description(
    files: PackageFiles, design: dict[str, Any], names: list[str]
) -> dict[str, Any]:
    """Returns what dataset.json would hold. `names` are those of all items, in order."""
    items, checks = [], []
    for position, (name, keys) in enumerate(zip(names, _cells(design), strict=True), 1):
        picture = hashlib.sha256(files.text(f"stimuli/{position}.svg").encode()).hexdigest()[:20]
        shown, role = {"name": name, "picture": picture}, keys.get("role", "main")
        if role == "check":
            checks.append(shown | {"expected": keys["expected"]})
        elif role == "main":
            drawn = {"position": position, "bins": keys.get("bins", DEFAULT_BINS)}
            tags = [tag.strip() for tag in keys.get("tags", [])]
            items.append(shown | drawn | {"tags": tags, "recipe": _recipe(keys)})
    own_labels = [label.strip() for label in design.get("options", [])]
    are_counts = not own_labels or read_as_counts(own_labels, design.get("language", "en"))
    picks = files.records("choices") if are_counts else []
    return {
        "items": items,
        "checks": checks,
        "options": own_labels or option_labels(design.get("highest_option", 4)),
        "answers_are_counts": are_counts,
        "simulated": files.records("items")[0]["simulated"] == "true",
        "page_count": sum(row["measure"] == "stopped_on_page" for row in files.records("quality")),
        "exclusion_rules": [],
        # An upgraded study compares them all.
        "methods": {key: METHODS[key].version for key in runnable(None)[0] if are_counts},
        "own_methods": list({unescaped(row["method"]): 0 for row in picks if not row["centers"]}),
        "tuned_methods": [],
    }


def _cells(design: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for entry in design["items"]:
        if entry["family"] == entry["family"].strip():  # that release made no items of the others
            grid = entry.get("grid", {})
            yield from (
                entry | dict(zip(grid, cell, strict=True)) for cell in product(*grid.values())
            )


def _recipe(keys: dict[str, Any]) -> dict[str, Any]:
    family = FAMILIES[name := keys["family"].lower()]
    given = family.model_validate({key: keys[key] for key in keys.keys() & family.model_fields})
    return {"family": name, **given.parameters()}


def early_respondents(responses: pd.DataFrame) -> str:
    """Returns respondents.csv, as far as the responses show it."""
    people = responses.groupby("respondent")
    table = people[["finished", "source", "excluded"]].first()
    return str(table.assign(wave="", pages_saved=people["page"].max().fillna(0)).to_csv())

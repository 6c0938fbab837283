"""Giving a draft another number of items, of respondents and of items for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from generator.charts import chart_keys
from generator.errors import InputError, counted, listed
from generator.families import FAMILIES
from survey import lifecycle
from survey.design import grids
from survey.design.grids import Entry
from survey.design.schema import MAX_ITEMS
from survey.design.study_file import stored_content
from survey.design.validation import Content, family_of
from survey.models import Study


@dataclass(frozen=True)
class Resized:
    old: Content
    content: Content
    changes: list[str]
    """Sentences on what would change."""
    left: str
    """What the researcher must still do by hand, if anything."""


def why_not_plannable(study: Study) -> str:
    if study.between:
        return (
            f"The planner cannot plan a study with {study.between} between respondents. Plan one "
            "level as a study of its own, and take that many respondents for each level."
        )
    if study.each_sample_once:
        return (
            "The planner cannot plan a study with each_sample_once. Plan a copy without it, in "
            "which each respondent sees as many items as there are samples."
        )
    return ""


def why_not_resizable(study: Study) -> str:
    if cause := why_not_plannable(study):
        return cause
    if study.state != Study.State.DRAFT:
        return (
            "A plan changes only a draft. Make a copy under Manage, with this study as its pilot."
        )
    if 0 < study.main_items.filter(chart="scatter").count() < study.item_count:
        return "A plan is for one kind of items, and this study has both. Resize it under Design."
    return lifecycle.why_frozen(study)


def resized(study: Study, items: int, respondents: int, items_each: int) -> Resized:
    """Returns the draft's design, as near to this size as replicates can bring it."""
    if cause := why_not_resizable(study):
        raise InputError(cause)
    if items_each > items:
        raise InputError(f"No one can see {items_each:,} of {items:,} items.")
    old = stored_content(study)
    entries = _replicated(old["items"], items)
    reached = _main_count(entries)
    content = old | {"items": entries, "quota": respondents, "items_per_respondent": items_each}
    if items_each >= reached:
        del content["items_per_respondent"]
    each = counted(items_each, "item") if items_each < reached else "all the items"
    changes = [
        *_item_changes(old["items"], entries),
        f"Each respondent sees {each}.",
        f"The study closes when {respondents:,} respondents have finished and are counted.",
    ]
    left = ""
    if reached != items:
        step = "Add" if reached < items else "Remove"
        left = (
            f"Replicates cannot make exactly {items:,} items. {step} "
            f"{counted(abs(items - reached), 'item')} under Design"
            f"{', with new values, and then apply the plan again' * (reached < items)}."
        )
    return Resized(old, content, changes, left)


def _is_main(entry: Entry) -> bool:
    return bool(entry.get("role", "main") == "main")


def _main_count(entries: list[Entry]) -> int:
    return sum(map(grids.size, filter(_is_main, entries)))


def _can_grow(entry: Entry) -> bool:
    # A first replicate would give each picture other values, and so spoil that comparison.
    shares_values = entry.get("grid", {}).keys() & chart_keys() and "replicates" not in entry
    return (
        _is_main(entry) and "seed" in FAMILIES[family_of(entry)].model_fields and not shares_values
    )


def _replicated(entries: list[Entry], wanted: int) -> list[Entry]:
    """Returns entries with at least so many main items if it can, in nearly the same shares."""
    before = {at: len(grids.replicates(each)) for at, each in enumerate(entries) if _can_grow(each)}
    cells = {at: grids.size(entries[at]) // before[at] for at in before}
    spare = sum(cells[at] * (before[at] - 1) for at in before)
    after, count = dict.fromkeys(before, 1), _main_count(entries) - spare
    room = MAX_ITEMS - sum(map(grids.size, entries)) + _main_count(entries)
    while count < wanted and (fitting := [at for at in after if count + cells[at] <= room]):
        at = min(fitting, key=lambda at: Fraction(after[at], before[at]))
        after[at], count = after[at] + 1, count + cells[at]
    return [
        entry | {"replicates": after[at]} if after.get(at) != before.get(at) else entry
        for at, entry in enumerate(entries)
    ]


def _item_changes(old: list[Entry], new: list[Entry]) -> Iterator[str]:
    if old == new:
        yield f"The study keeps its {counted(_main_count(old), 'item')}."
        return
    yield f"Replicates take the study from {_main_count(old):,} to {_main_count(new):,} items."
    if redrawn := [a for a, b in zip(old, new, strict=True) if a != b and "replicates" not in a]:
        yield f"The values of {_names(redrawn)} are drawn anew, with other noise."
    if fixed := [each for each in old if _is_main(each) and not _can_grow(each)]:
        yield f"There can be no more of {_names(fixed)}, so the mix differs from the plan’s."


def _names(entries: list[Entry]) -> str:
    return listed(entry["name"] for entry in entries)

"""What importing a file would do, given the user's choice. Nothing here stores anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from generator.errors import InputError, counted, listed
from generator.files.cells import name_key
from survey import lifecycle
from survey.bulk import check_has_no_real
from survey.counting import is_counted, who_counts
from survey.imports.answer_file import Cohort
from survey.imports.earlier import Earlier
from survey.models import Study

MAX_NAME = 60
NAME_THEM = "Name each import to replace with --replace-wave NAME"


@dataclass(frozen=True)
class Choice:
    """Earlier imports are given by name."""

    wave: str = ""
    replace: Sequence[str] = ()
    keep: Sequence[str] = ()
    replace_same: bool = False
    """The one that holds the same people, whichever that is."""
    keep_all: bool = False
    """All that are not replaced by name."""


@dataclass(frozen=True)
class Plan:
    study: Study
    file: Cohort
    wave: str
    replaced: list[Earlier]
    effects: list[str]
    """What the user might not expect, each as a sentence."""

    def outcome(self, dry_run: bool = False) -> str:
        verb, people = "Would import" if dry_run else "Imported", len(self.file.people)
        if self.file.simulated:
            return f"{verb} {counted(people, 'simulated respondent')} into {self.study}."
        done = f"{verb} {counted(people, 'respondent')} into {self.study} as '{self.wave}'"
        if not self.replaced:
            return f"{done}."
        gone = sum(each.size for each in self.replaced)
        return f"{done}, in the place of {gone:,} imported earlier as {listed(self.replaced)}."


class Undecided(InputError):
    """The user must say whether these are the same people."""

    def __init__(self, doubtful: list[Earlier], effects: list[str]) -> None:
        self.cause = (
            f"This file has more in common with {listed(doubtful)} than chance explains, "
            "so people may be counted twice."
        )
        self.effects = effects
        super().__init__(f"{self.cause} {NAME_THEM}, or choose --add if these are other people.")


def plan_import(study: Study, file: Cohort, earlier: list[Earlier], choice: Choice) -> Plan:
    if study.simulated:
        raise InputError(
            f"{study} holds simulated respondents, and takes no imports. "
            "Remove them on the dashboard, or import into another study."
        )
    if file.simulated:
        check_has_no_real(study)
    replaced = _named(earlier, choice.replace)
    if choice.replace_same and earlier and not replaced:
        replaced = _of_the_same_people(earlier, len(file.people))
    staying = [each for each in earlier if each not in replaced]
    effects = _effects(study, file, replaced)
    if not choice.keep_all:
        doubtful = [each for each in staying if each.overlap.beyond_chance]
        if doubtful := [each for each in doubtful if each.name not in choice.keep]:
            raise Undecided(doubtful, _effects(study, file, []) if replaced else effects)
        _check_labels(study, file, replaced)
    return Plan(study, file, _name(choice.wave, replaced, staying), replaced, effects)


def _named(earlier: list[Earlier], names: Sequence[str]) -> list[Earlier]:
    known = {name_key(each.name) for each in earlier}
    if unknown := [name for name in names if name_key(name) not in known]:
        others = f"The imports are: {listed(earlier, 30)}." if earlier else "The study has none."
        raise InputError(f"There is no import '{unknown[0]}' to replace. {others}")
    return [each for each in earlier if name_key(each.name) in map(name_key, names)]


def _of_the_same_people(earlier: list[Earlier], people: int) -> list[Earlier]:
    """Deletes on a guess only where the guess is safe."""
    found = [each for each in earlier if each.overlap.beyond_chance]
    if not found:
        raise InputError(
            "There is nothing to replace: no earlier import has more in common with this file than "
            f"chance explains. {NAME_THEM}, or leave out --replace if these are other people."
        )
    if len(found) == 1:
        only = found[0]
        is_clear = 2 * max(only.overlap.same, only.overlap.alike) > min(only.finished, people)
    else:
        all_in_file = all(each.overlap.same >= each.finished for each in found)
        is_clear = all_in_file and sum(each.finished for each in found) <= people
    if not is_clear:
        raise InputError(
            f"This file holds only some of the people in {listed(found)}. {NAME_THEM}, "
            "or remove those people from the file."
        )
    return found


def _check_labels(study: Study, file: Cohort, replaced: list[Earlier]) -> None:
    staying = study.respondents.exclude(imported_in__in=[each.record for each in replaced])
    if file.labels and (present := file.labels & set(staying.values_list("label", flat=True))):
        raise InputError(
            f"This file was exported from {study}, which still has these respondents: "
            f"{listed(sorted(present), 3)}. Remove their rows, or import into another study."
        )


def _name(typed: str, replaced: list[Earlier], staying: list[Earlier]) -> str:
    taken = {name_key(each.name) for each in staying}
    if not (name := " ".join(typed.split())):
        numbered = (f"wave {number}" for number in count(len(staying) + 1))
        return replaced[0].name if replaced else next(n for n in numbered if n not in taken)
    if len(name) > MAX_NAME:
        raise InputError(f"An import's name has at most {MAX_NAME} characters, not {len(name)}.")
    # Persian and emoji need the joiners.
    if not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise InputError(f"The name {name!r} has a character that cannot be shown.")
    if name_key(name) in taken:
        raise InputError(f"An import '{name}' exists already. Replace it, or choose another name.")
    return name


def _effects(study: Study, file: Cohort, replaced: list[Earlier]) -> list[str]:
    effects = []
    gone, people = sum(each.size for each in replaced), len(file.people)
    if gone > people:
        effects.append(
            f"This file is smaller than what it replaces: {gone:,} respondents go and {people:,} "
            f"come, which leaves {gone - people:,} fewer."
        )
    if not lifecycle.why_frozen(study):
        effects.append(
            "As the study's first answers, these freeze its design: items, options and rules."
        )
    if study.quota and study.status != Study.State.CLOSED and not file.simulated:
        staying = study.respondents.exclude(imported_in__in=[each.record for each in replaced])
        usable = staying.filter(**who_counts()).count()
        usable += sum(map(is_counted, file.people))
        if usable >= study.quota:
            effect = "closes it" if study.state == Study.State.OPEN else "keeps it from opening"
            effects.append(
                f"With {counted(usable, 'usable respondent')} the study reaches its quota of "
                f"{study.quota:,}, which {effect}."
            )
    return effects

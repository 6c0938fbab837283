"""The level of an imported person, which follows from the items that they answered."""

from generator.errors import InputError, listed
from survey.bulk import Person
from survey.exclusion import checks_of
from survey.models import Item, Study
from survey.respondent.decks import decks_of


class LevelsMet:
    def __init__(self, study: Study) -> None:
        self._factor, self._decks, self._checks = study.between, decks_of(study), checks_of(study)
        self._levels = {
            position: item.level
            for position, item in study.shown_items.items()
            if item.level and item.role == Item.Role.MAIN
        }

    def of(self, person: Person, line: int) -> str:
        """Returns nothing for one who answered only items that belong to no level."""
        if not self._levels:
            return ""
        met = sorted({self._levels[at] for at in person.answers.keys() & self._levels.keys()})
        if len(met) > 1:
            raise InputError(
                f"The respondent on line {line} answered items of {len(met)} levels of "
                f"{self._factor} ({listed(met)}), but in this study each meets one. Remove the "
                "other answers, or import the file into a copy of the study without between."
            )
        return met[0] if met else ""

    def checks(self, person: Person, covered: set[int]) -> dict[int, int | None]:
        """Returns those that the person can fail: their level's, if the file covers them."""
        own = self._decks[person.level].checks if person.level in self._decks else person.answers
        return {at: value for at, value in self._checks.items() if at in covered and at in own}

"""What a researcher can choose about a study's results. It needs no scientific package."""

from dataclasses import dataclass

from analysis.study.item_kinds import KINDS

# These hold all that is stored, of either kind of items.
WHOLE_TABLES = {"background", "stimuli", "responses", "respondents", "splits"}


@dataclass(frozen=True)
class Options:
    unfinished: bool = False
    excluded: bool = False
    """Whether these two kinds of respondents are counted too."""
    interval: str = "both"
    kind: str = ""
    """One of item_kinds.KINDS. Results name it only where a study has both."""

    @property
    def also_counted(self) -> list[str]:
        return ["unfinished"] * self.unfinished + ["excluded"] * self.excluded

    def kind_in(self, table: str) -> str:
        return "" if table in WHOLE_TABLES else self.kind

    def marks_of(self, table: str) -> dict[str, str]:
        """Returns the last columns that these options add to a table, with what they hold."""
        marks = {"item_kind": self.kind_in(table), "also_counted": " ".join(self.also_counted)}
        if table == "background":  # no option changes it
            return {}
        # Programs take every further column of the ratings for an item.
        return {title: mark for title, mark in marks.items() if mark and table != "ratings"}

    @property
    def kind_note(self) -> str:
        return self.kind and f"{KINDS[self.kind].capitalize()} only."

    @property
    def captions(self) -> list[str]:
        """The sentences that mark a figure or table."""
        return list(filter(None, [self.kind_note, self.note]))

    @property
    def note(self) -> str:
        """The sentence that marks a figure or table which counts more than the usual people."""
        kinds = " and ".join(self.also_counted).capitalize()
        return kinds and f"{kinds} respondents are counted too."

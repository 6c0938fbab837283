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

    def added_columns(self, table: str) -> dict[str, str]:
        """Returns the last columns that these options add to a table, with what they hold."""
        # No option changes the background, and programs take every column of ratings for an item.
        if table in {"background", "ratings"}:
            return {}
        added = {"item_kind": self.kind_in(table), "also_counted": " ".join(self.also_counted)}
        return {title: cell for title, cell in added.items() if cell}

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

"""What a researcher can choose about a study's results. It needs no scientific package."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    unfinished: bool = False
    excluded: bool = False
    """Whether these two kinds of respondents are counted too."""
    interval: str = "both"

    @property
    def also_counted(self) -> list[str]:
        return ["unfinished"] * self.unfinished + ["excluded"] * self.excluded

    def mark_of(self, table: str) -> str:
        """Returns what the table holds in a last column, `also_counted`, or nothing for none."""
        # Programs take every further column of the ratings for an item.
        return "" if table == "ratings" else " ".join(self.also_counted)

    @property
    def note(self) -> str:
        """The sentence that marks a figure or table which counts more than the usual people."""
        kinds = " and ".join(self.also_counted).capitalize()
        return kinds and f"{kinds} respondents are counted too."

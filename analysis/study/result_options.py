"""What a researcher can choose about a study's results. It needs no scientific package."""

from dataclasses import dataclass

from survey.counting import who_counts


@dataclass(frozen=True)
class Options:
    unfinished: bool = False
    excluded: bool = False
    """Whether these two kinds of respondents are counted too."""
    interval: str = "both"

    @property
    def who_counts(self) -> dict[str, bool | str]:
        return who_counts(self.unfinished, self.excluded)

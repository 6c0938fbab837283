"""What a researcher can choose about a study's results. It needs no scientific package."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    unfinished: bool = False
    excluded: bool = False
    """Whether these two kinds of respondents are counted too."""
    interval: str = "both"

"""One item's votes beside the methods' picks."""

from dataclasses import dataclass

from analysis.agreement.least_evidence import NEEDS_VOTES
from analysis.study.dataset import RatedItem
from analysis.study.picks.method_runs import Analysis


@dataclass(frozen=True)
class ItemResult:
    item: RatedItem
    analysis: Analysis
    ks: dict[str, int]
    """Each method's K, with the researchers' own methods."""
    votes: list[int]
    majority: int | None
    """It is None where the votes are too few for one."""
    tied: bool

    @property
    def missing(self) -> str:
        return "" if self.majority else NEEDS_VOTES

    def as_answer(self, k: int) -> int:
        """Returns a K as an answer option, the last of which stands for all above it."""
        return min(k, len(self.votes))

    def parts_from_majority(self, key: str) -> bool:
        return self.majority not in {None, self.as_answer(self.ks[key])}

    @property
    def pairs_agreeing(self) -> float | None:
        """Returns the share of pairs of respondents who gave the same answer."""
        voters = sum(self.votes)
        same = sum(count * (count - 1) for count in self.votes)
        return same / (voters * (voters - 1)) if voters > 1 else None

"""What may be shown of background answers: nothing that fewer than five people share.

It needs no scientific package.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence

LEAST_SHARING = 5

Combination = tuple[int, ...]
"""One person's option for each question, from 1, or 0 where there is none."""


def publishable(rows: Sequence[tuple[Hashable, Combination]]) -> list[Combination]:
    """Returns each person's combination, or only zeros if it must be left out.

    A row's first part is whatever else a reader may know of the person, such as their wave. Five
    must share that too.
    """
    settings: dict[Hashable, Counter[Combination]] = {}
    for setting, combination in rows:
        settings.setdefault(setting, Counter())[combination] += 1
    kept = {setting: _common(counts) for setting, counts in settings.items()}
    return [own if own in kept[setting] else (0,) * len(own) for setting, own in rows]


def choice_groups(studies: Iterable[Sequence[int]], options: int) -> list[list[int]]:
    """Returns the options in each subgroup of one question, from each study's answers to it.

    Rare options are joined into a last subgroup. Each study has none, or five or more, in every
    subgroup, so that its own results cannot be subtracted from the pooled ones.
    """
    given: set[int] = set()
    rest: set[int] = set()
    for answers in studies:
        counts = Counter[Combination]((each,) for each in answers)
        given |= set(answers)
        rest |= set(answers) - {option for (option,) in _common(counts)}
    alone = sorted(given - rest)
    # The last one also names what no one chose, or its name would tell which rare option was.
    others = [option for option in range(1, options + 1) if option not in alone]
    return [[option] for option in alone] + [others] * bool(rest)


def _common(counts: Counter[Combination]) -> Collection[Combination]:
    """Returns those that five share, less the rarest if the others would be too few to hide."""
    common = [each for each, count in counts.items() if count >= LEAST_SHARING and any(each)]
    common.sort(key=lambda each: (-counts[each], each))
    others = counts.total() - sum(counts[each] for each in common)
    return common[:-1] if 0 < others < LEAST_SHARING else common

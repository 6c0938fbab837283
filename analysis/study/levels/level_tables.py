"""The tables that compare the levels of a factor."""

from collections.abc import Iterator, Sequence

from analysis.study.agreement_rows import PEOPLE
from analysis.study.curves.curve_tables import limited, why_blank
from analysis.study.levels.level_comparison import KAPPA, TURNING, compared_factors
from analysis.study.results import Results


def levels_table(results: Results) -> Iterator[Sequence[object]]:
    yield [
        *("factor", "level", "measure", "who", "along", "estimate", "estimate_low"),
        *("estimate_high", "rank", "items", "samples", "respondents", "starters", "finishers"),
        *("undefined_because", "simulated"),
    ]
    for factor in compared_factors(results):
        for level in factor.levels:
            rows = [
                (measure, PEOPLE, "", figures.estimates[0], 0)
                for measure, figures in level.figures.items()
            ]
            rows += [
                (TURNING, PEOPLE, along, panels[level.name].people.turning.point, 0)
                for along, panels in factor.curves.items()
                if level.name in panels
            ]
            rows += [(KAPPA, each.key, "", each.majority, each.rank or 0) for each in level.ranks]
            ratings = level.comparison.ratings
            for *names, found, rank in rows:
                yield [
                    *(factor.name, level.name, *names, *limited(found), rank or None),
                    *(ratings.items, ratings.samples, ratings.raters, *factor.met(level)),
                    *(why_blank(found), results.dataset.simulated),
                ]


def level_differences_table(results: Results) -> Iterator[Sequence[object]]:
    yield [
        *("factor", "a", "b", "measure", "who", "along"),
        *("difference", "difference_low", "difference_high", "simultaneous_low"),
        *("simultaneous_high", "verdict", "undefined_because", "simulated"),
    ]
    for factor in compared_factors(results):
        for each in factor.differences:
            verdict, (alone, among_all) = each.verdict, each.verdict.gap
            yield [
                *(factor.name, each.first, each.second, each.measure, each.who, each.along),
                *(*limited(alone), *limited(among_all)[1:], verdict.word),
                *(verdict.reason or why_blank(alone), results.dataset.simulated),
            ]

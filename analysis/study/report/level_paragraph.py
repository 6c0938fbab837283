"""What the methods paragraph says about levels."""

from collections.abc import Iterator

from analysis.study.dataset import IMPORTED
from analysis.study.findings import joined
from analysis.study.levels.level_comparison import compared_factors
from analysis.study.results import Results
from survey.models import Study


def dealing_sentences(study: Study, results: Results) -> Iterator[str]:
    people = results.dataset.respondents
    if study.between:
        met = []
        for level in study.levels:
            own = people.level == level
            met.append(f"{level} ({own.sum():,} started, {people.finished[own].sum():,} finished)")
        yield f"The factor {study.between} was between respondents, with the levels {joined(met)}."
    if (people.source == IMPORTED).all():
        return
    if study.between:
        yield (
            "A newcomer to modesurvey’s pages was given the level with the fewest who had "
            "finished or were under way, not counting the excluded; ties went to the fewest who "
            "had finished, and then by lot."
        )
    if study.each_sample_once:
        yield "Of items with the same values, each respondent was given the one seen least so far."


def comparison_sentences(results: Results) -> Iterator[str]:
    if factors := compared_factors(results):
        yield (
            f"The levels of {joined([each.name for each in factors])} were compared on each one’s "
            "own items. The intervals of their differences come from a jackknife in which a sample "
            "or respondent left out leaves both levels, and verdicts rest on intervals that hold "
            "over all pairs of levels by Tukey’s method, and over methods by Bonferroni’s."
        )

"""What Findings and the methods paragraph say about the splits."""

from collections.abc import Iterator

from analysis.splits.item_scores import MOST_DIFFERENT, PANEL
from analysis.splits.standing import AMONG_PEOPLE
from analysis.study.findings import brief, joined, not_ranked, respondents_on
from analysis.study.marks.marked_study import asks_splits
from analysis.study.marks.split_ranking import (
    SplitRank,
    split_difference,
    split_ranking,
    without_breaks,
)
from analysis.study.results import Results
from generator.errors import counted

INDEX_OF = "an adjusted Rand index of "


def split_headline(results: Results) -> list[str]:
    """Returns the sentence for Findings, if the study has answers about splits."""
    if not asks_splits(results.dataset) or not results.marked.standing.items:
        return []
    headline, *_ = split_findings(results)
    people = results.marked.standing.closeness[AMONG_PEOPLE].rand
    beside = f" The {results.typical} scores {brief(people, '')}." * bool(results.marked.breaks)
    return [f"Where the groups split: {headline}{beside}"]


def split_findings(results: Results) -> list[str]:
    """Returns the sentences that open the page, the headline first."""
    standing, ranks = results.marked.standing, split_ranking(results)
    if not standing.items:
        return [f"Nothing to show yet: {standing.missing}.", *_only_counts(results)]
    people = standing.closeness[AMONG_PEOPLE].rand
    among = f"Among {basis_of(results)}, the marks agree with {brief(people, INDEX_OF)}."
    return [*_on_methods(results, ranks), among, *_only_counts(results), *_panels(results)]


def basis_of(results: Results) -> str:
    standing = results.marked.standing
    return respondents_on(results, standing.raters, len(standing.items), standing.samples)


def _on_methods(results: Results, ranks: list[SplitRank]) -> Iterator[str]:
    if winners := [each for each in ranks if each.rank == 1]:
        yield from _best(results, winners, ranks)
        yield from _beside_a_person(results, winners[0])
    elif ranks and (missing := results.marked.standing.missing):
        yield f"No verdict on the methods’ breaks: {missing}."
    elif any(each.key not in results.in_sample for each in ranks):
        yield f"No ranked method’s breaks are shown to agree with the marks of {results.who}."
    elif ranks:
        yield "No verdict on the methods’ breaks: every method is in-sample."
    yield from not_ranked(results, (each.key for each in ranks))


def _best(results: Results, winners: list[SplitRank], ranks: list[SplitRank]) -> Iterator[str]:
    best, names = winners[0], joined([each.label for each in winners])
    rest = [each for each in ranks if each.rank not in {None, 1}]
    close = [each.label for each in rest if not split_difference(results, best, each).is_decided]
    if len(winners) > 1:
        claim = "tie for the highest score against"
    elif rest:
        claim = "score highest against" if close else "are closest to"
    else:
        claim = "agree with"
    aside = (
        "In-sample methods aside, the" if results.in_sample & {*results.marked.breaks} else "The"
    )
    yield (
        f"{aside} breaks of {names} {claim} the marks of {results.who}, "
        f"with {brief(best.closeness.rand, INDEX_OF)}."
    )
    if close:
        yield f"The data cannot separate {best.label} from {joined(close, 'or')}."
    elif rest:
        yield f"The data separates {best.label} from every ranked method behind it."


def _beside_a_person(results: Results, best: SplitRank) -> Iterator[str]:
    people = results.marked.standing.closeness[AMONG_PEOPLE]
    if best.lead.is_decided:
        yield f"{best.label} does {best.lead.word} than the {results.typical}."
    else:
        yield f"The data cannot tell {best.label} from the {results.typical}."
    if best.closeness.distance is not None and people.distance is not None:
        yield (
            f"The breaks of {best.label} lie {best.closeness.distance:.1%} of the values’ range "
            "from the marks that they pair off with, and two respondents’ marks "
            f"{people.distance:.1%} apart."
        )


def _only_counts(results: Results) -> Iterator[str]:
    if labels := [results.labels[key] for key in without_breaks(results)]:
        yield f"Left out for giving only a count, and no breaks: {joined(labels)}."


def _panels(results: Results) -> Iterator[str]:
    if items := sum(each.scores.in_panels for each in results.marked.standing.items):
        yield (
            f"On {counted(items, 'item')} with over {MOST_DIFFERENT:,} different answers, "
            f"respondents were compared with each other in random panels of up to {PANEL}."
        )


def splits_in_paragraph(results: Results) -> Iterator[str]:
    if not asks_splits(results.dataset):
        return
    yield (
        "Marks between groups, like a method’s breaks, divided an item’s values, with a value at a "
        "mark in the group above. Two divisions were compared by the adjusted Rand index (Hubert "
        "and Arabie 1985), for which one group scores 1 with one group and 0 with any other "
        "division, as in scikit-learn. It was averaged over respondents, or over pairs of them for "
        f"the {results.typical}, and then over the items with two answers or more "
        f"({basis_of(results)}). A break and a mark paired off if each was the other’s nearest; "
        "their distance is a share of the values’ range, and those without a partner were counted "
        "apart."
    )
    further = " and respondents" * (results.interval == "both")
    yield (
        f"The index’s intervals are from a jackknife over {results.interval_over}, widened for "
        f"unseen samples{further} where narrower."
    )
    yield from _panels(results)
    yield from _only_counts(results)

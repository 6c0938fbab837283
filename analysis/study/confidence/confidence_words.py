"""The Confidence page's content, with sentences that claim only what the intervals support."""

from collections.abc import Iterator
from typing import Any

from analysis.agreement.least_evidence import LEAST_VOTES
from analysis.study.confidence.sure_answers import sureness_of
from analysis.study.findings import brief, findings, items_and_samples
from analysis.study.ranking import ranking
from analysis.study.results import Results
from generator.errors import counted
from survey.questions.confidence import LEAST_SURE, Confidence

R_EQUALS = "r\xa0=\xa0"


def confidence_context(results: Results) -> dict[str, Any]:
    found = sureness_of(results)
    ranks, among_all = ranking(found.on_sure), {each.key: each for each in ranking(results)}
    return {
        "sureness": found,
        "verdict": verdict(results),
        "sure_labels": found.labels[LEAST_SURE - 1 :],
        "sure_answers": len(found.on_sure.ratings.value),
        "all_answers": len(results.ratings.value),
        "sure_findings": findings(found.on_sure, ranks),
        "ranks": [(each, among_all[each.key]) for each in ranks],
        "least_sure_first": sorted(
            (each for each in found.by_item if each.mean), key=lambda each: each.mean or 0
        ),
    }


def verdict(results: Results) -> str:
    found = sureness_of(results)
    r, voted = found.correlation, found.ratings.with_votes(LEAST_VOTES)
    if r.value is None or r.reason:
        return f"No verdict on whether {results.who} are less sure where they disagree: {r.reason}."
    if r.excludes_zero:
        way = "less" if r.value < 0 else "more"
        claim = f"{results.who.capitalize()} are {way} sure where they disagree"
    else:
        claim = f"The data does not show whether {results.who} are less sure where they disagree"
    return (
        f"{claim}: over {items_and_samples(voted.items, voted.samples)}, disagreement and mean "
        f"confidence correlate at {brief(r, R_EQUALS)}."
    )


def confidence_method(results: Results) -> Iterator[str]:
    """Yields the methods paragraph's sentences, if the study asks for confidence."""
    if Confidence.key not in results.dataset.questions:
        return
    found = sureness_of(results)
    yield (
        f"Confidence in each answer was rated from 1 to {len(found.labels)}. Over the items with "
        f"{LEAST_VOTES} such ratings, the share of pairs of respondents who disagree was "
        "correlated with the mean confidence (Pearson’s r); its interval is from the jackknife "
        "of Fisher’s z, widened to Fisher’s own for that many samples where narrower."
    )
    yield (
        f"The comparison was repeated on the {counted(len(found.on_sure.ratings.value), 'answer')} "
        f"with a confidence of {LEAST_SURE} or more."
    )

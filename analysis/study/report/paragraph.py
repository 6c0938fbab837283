"""A methods paragraph, from what the study really did."""

from collections.abc import Callable, Iterator, Mapping

from analysis.agreement.least_evidence import LEAST_SAMPLES, LEAST_VOTES
from analysis.study.background.background_groups import background_method
from analysis.study.confidence.confidence_words import confidence_method
from analysis.study.curves.curve_choice import reported
from analysis.study.dataset import COLLECTED
from analysis.study.findings import threshold_caveat
from analysis.study.item_kinds import KINDS, SCATTER
from analysis.study.marks.split_words import splits_in_paragraph
from analysis.study.preregistration.departures import departures
from analysis.study.preregistration.document import compared
from analysis.study.report.level_paragraph import comparison_sentences, dealing_sentences
from analysis.study.report.scatter_paragraph import cited, on_table_methods
from analysis.study.report.stimuli_paragraph import stimuli_sentences
from analysis.study.results import Results
from generator.errors import counted
from survey.design import corrections
from survey.models import Study
from survey.respondent.decks import decks_of


def methods_paragraph(
    study: Study, results: Results, versions: Mapping[str, str], shown: Callable[[str], str]
) -> str:
    """Returns the paragraph. The researcher's own texts pass through `shown` first."""
    design = [*_design(study, results, shown), *_corrections(study, shown)]
    return " ".join(
        [
            *design,
            *_respondents(study, results),
            *_analysis(results, versions),
            *_preregistration(results),
        ]
    )


def _design(study: Study, results: Results, shown: Callable[[str], str]) -> Iterator[str]:
    if kind := results.options.kind:
        yield f"The study had two kinds of items, analysed apart. This is on its {KINDS[kind]}."
    yield from stimuli_sentences(results.dataset)
    yield from dealing_sentences(study, results)
    answers = ", ".join(f"“{label}”" for label in study.options)
    if not (results.dataset.respondents.source == COLLECTED).any():
        yield f"The possible answers were {answers}."
        return
    subset = (
        f"a balanced subset of {study.items_per_respondent}"
        if study.items_per_respondent
        else "all"
    )
    pool = "the items of both kinds" if kind else "them"
    if study.between or study.each_sample_once:
        pool = "the items left to them"
    tasks = {
        "splits": f"set marks on the picture when asked “{shown(study.say('splits_question'))}”",
        "count": f"answered “{shown(study.say('question'))}” with one of {answers}",
    }
    did = ", and then ".join(task for key, task in tasks.items() if key in study.kinds)
    skipping = "could" if study.allow_skip else "could not"
    yield (
        f"On modesurvey’s pages, each respondent saw {subset} of {pool}, {study.items_per_page} "
        f"to a page, in {study.order} order, and {did}; items {skipping} be skipped."
    )
    if "count" not in study.kinds:
        yield f"The number of groups that they marked, up to {len(study.options)}, is their count."
    elif "splits" in study.kinds and study.answers_are_counts:
        yield "In browsers with scripts, the marks preselected the count, which could be changed."
    decks = decks_of(study).values()
    extras = {
        "practice items": [len(deck.practice) for deck in decks],
        "attention checks": [len(deck.checks) for deck in decks],
        "repeated items": [study.repeats],
    }
    ranges = {kind: sorted({min(own), max(own)}) for kind, own in extras.items() if any(own)}
    if listed := ", ".join(
        f"{kind} ({' to '.join(map(str, own))})" for kind, own in ranges.items()
    ):
        yield f"They also met {listed}, which are not part of the agreement."
    if study.consent:
        yield "They gave consent before starting."


def _corrections(study: Study, shown: Callable[[str], str]) -> Iterator[str]:
    days = corrections.by_day(study, shown)
    if listed := "; ".join(f"on {day}, {', '.join(made)}" for day, made in days):
        yield f"After the first answer, these were corrected: {listed}."


def _respondents(study: Study, results: Results) -> Iterator[str]:
    people, options = results.dataset.respondents, results.options
    wording = {
        "collected": "Respondents who started on those pages",
        "imported": "Respondents imported from answers collected elsewhere",
        "simulated": "Simulated respondents, who are no evidence about people,",
    }
    for source, who in wording.items():
        if (own := people.source == source).any():
            yield f"{who} numbered {own.sum():,}, of whom {people.finished[own].sum():,} finished."
    if study.withdrawals:
        yield f"Another {study.withdrawals:,} withdrew, and their answers were deleted."
    if rules := results.dataset.exclusion_rules:
        yield (
            f"Rules fixed before the first answer exclude a respondent who {', or '.join(rules)}; "
            f"they applied to {(people.excluded != '').sum():,}."
        )
    if results.silent:
        which = " of this kind" if options.kind else ""
        yield f"Of those who count, {results.silent:,} answered no item{which}."
    kind = "simulated " * study.simulated + "finished " * (not options.unfinished)
    who = counted(results.ratings.raters, f"{kind}respondent")
    also = ", the excluded among them" if options.excluded and rules else ""
    yield (
        f"The analysis uses {counted(len(results.ratings.value), 'answer')} of {who}"
        f"{', finished or not' * options.unfinished}{also}."
    )


def _preregistration(results: Results) -> Iterator[str]:
    if not (registered := results.dataset.preregistered):
        return
    made = "registered, after answers existed," if registered.followed_answers else "preregistered"
    first, second = compared(registered.frozen)
    yield f"The study was {made} on {registered.frozen['day']} (SHA-256 {registered.hash})."
    if earlier := len(registered.earlier_hashes):
        yield f"That document replaced {counted(earlier, 'earlier one')} before any real answer."
    yield (
        f"Its primary comparison, of {first} with {second}, has an unadjusted interval; all other "
        "results are exploratory."
    )
    if found := departures(results):
        yield "The departures from it follow."
        yield from (f"({number}) {each}" for number, each in enumerate(found, 1))
    else:
        yield "There was no departure from it."
    yield from (f"The researchers added the note “{note}”." for note in registered.notes)


def _methods(results: Results) -> Iterator[str]:
    if not results.dataset.answers_are_counts:
        yield "The answers are categories, not counts, so no method was compared with them."
    is_scatter = results.dataset.kind == SCATTER
    built_in = ", ".join(
        cited(results, key) if is_scatter else results.labels[key]
        for key in results.dataset.methods
        if key in results.ks
    )
    own = ", ".join(results.labels[key] for key in results.dataset.own_methods)
    if sources := list(
        filter(None, [built_in, own and f"picks that the researchers supplied ({own})"])
    ):
        yield (
            f"The number of {'clusters' if is_scatter else 'modes'} in each sample was estimated "
            f"by {', and by '.join(sources)}; "
            f"{'k-means was solved exactly, and ' * bool(built_in and not is_scatter)}"
            f"picks above {results.ratings.categories} counted as the last answer."
        )
    if is_scatter:
        yield from on_table_methods(results)
    for method in results.installed:
        yield f"The method {method} is not part of modesurvey."
    yield from results.notes
    if results.in_sample:
        yield "A method marked in-sample was made or tuned with some of these items in view."
        yield "It is listed, but not ranked."
    yield from threshold_caveat(results)


def _analysis(results: Results, versions: Mapping[str, str]) -> Iterator[str]:
    counts, found = results.ratings.counts.sum(axis=1), results.comparison
    yield from _methods(results)
    gwet = (
        ", in Gwet’s form since items had unequal numbers of answers,"
        if len(set(counts)) > 1
        else ""
    )
    ordinal = " and ordinal" * results.dataset.answers_are_counts
    yield (
        f"Agreement is Fleiss’ κ{gwet} and Krippendorff’s nominal{ordinal} α, beside raw agreement "
        f"and Gwet’s AC1. A majority needed {LEAST_VOTES} votes, which {found.voted.items} of "
        f"{len(results.items)} items had; ties ({counted(found.ties, 'item')}) went to the "
        f"{'smaller answer' if results.dataset.answers_are_counts else 'earlier option'}. "
        f"The {results.typical} is the mean κ of one respondent with the majority of the others."
    )
    if results.ks:
        yield (
            "A method and each item’s majority answer were treated as two raters, and the methods "
            "were also scored against those majorities of the others."
        )
    yield from _uncertainty(results)
    yield from splits_in_paragraph(results)
    yield from comparison_sentences(results)
    yield from confidence_method(results)
    yield from background_method(results.dataset)
    if turning := dict.fromkeys(choice.factor for choice in reported(results)):
        yield (
            f"Along {', '.join(turning)}, the share of answers above 1 was fitted by a logistic "
            "curve with lapses at both ends, under weak priors, and its turning point is where it "
            "is one half. That point’s interval was widened to the profile likelihood’s where "
            "narrower, and the intervals of distances follow Zou and Donner (2008)."
        )
    yield (
        f"The analysis ran in modesurvey {versions['modesurvey']}, with statsmodels "
        f"{versions['statsmodels']} and krippendorff {versions['krippendorff']}."
    )


def _uncertainty(results: Results) -> Iterator[str]:
    resampling, found = results.resampling, results.comparison
    if not resampling.other_raters:
        way = (
            f"percentile bootstraps from {resampling.resamples:,} resamples (seed "
            f"{resampling.seed}), or from a jackknife for means over respondents, for differences "
            "and where all resamples are equal"
        )
    else:
        two_way = " (two-way as in Cameron, Gelbach and Miller 2011)" * (results.interval == "both")
        way = (
            f"from a jackknife{two_way} with Student’s t, "
            "in Wilson’s form for coefficients, and widened to the rule of three where narrower"
        )
    yield (
        f"The 95% intervals are over {results.interval_over}, and need {LEAST_SAMPLES} samples; "
        f"items with the same values count as one sample. They are {way}."
    )
    if results.ks and found.missing:
        yield f"No verdict on the methods was drawn: {found.missing}."
    elif results.ks:
        yield (
            "Methods are ranked by κ with the majority. Verdicts rest on paired differences, with "
            "intervals that hold simultaneously: over all pairs of methods by Tukey’s method, and "
            f"against chance and the {results.typical} by Bonferroni’s."
        )

"""Where a study departs from its preregistration, in plain words."""

from collections.abc import Iterator

from analysis.study.dataset import IMPORTED
from analysis.study.item_kinds import COLUMN, KINDS
from analysis.study.picks.method_runs import SWEEP_VERSION
from analysis.study.picks.registries import registry_of
from analysis.study.preregistration.document import real_respondents
from analysis.study.preregistration.record import Frozen, main_names, registered_kind
from analysis.study.results import Results
from generator.errors import counted, listed


def departures(results: Results) -> list[str]:
    """Returns a sentence for each. Those in the design come with the dataset."""
    if not (registered := results.dataset.preregistered):
        return []
    frozen = registered.frozen
    return [*_respondents(results, frozen), *registered.changes, *_methods(results, frozen)]


def version_of(key: str, kind: str) -> str:
    version = registry_of(kind)[key].version  # an installed method's is as in "peaks 1.0"
    reads_the_sweep = kind == COLUMN and isinstance(version, int)
    return f"{SWEEP_VERSION}.{version}" if reads_the_sweep else str(version)


def has_other_picks(results: Results, frozen: Frozen, key: str) -> bool:
    """Returns whether an own method now picks another K for any of the registered items."""
    if "picks" not in (method := frozen["methods"][key]):
        return key not in results.registry  # an upload has taken an uninstalled method's name
    names = main_names(frozen, registered_kind(frozen))
    main = [(name, frozen["items"][name]["values"]) for name in names]
    then = dict(zip(main, map(int, method["picks"].split()), strict=True))
    now = zip(results.items, results.ks[key], strict=True)
    return any(then.get((item.name, item.digest), k) != k for item, k in now)


def _respondents(results: Results, frozen: Frozen) -> Iterator[str]:
    dataset, planned = results.dataset, frozen["sample_size"]
    if clause := real_respondents(frozen):
        yield f"Answers existed before the registration: {clause}."
    if dataset.simulated:
        yield "The respondents are simulated."
    if imported := int((dataset.respondents.source == IMPORTED).sum()):
        yield (
            f"The answers of {counted(imported, 'respondent')} were imported, so this study cannot "
            "show when or how they were collected."
        )
    if (number := int(results.people().sum())) != planned:
        how = "is not reached" if number < planned else "was passed"
        yield f"The sample size of {planned:,} {how}: the results count {number:,}."
    if results.options.note:
        yield results.options.note
    if not results.resampling.other_raters:
        yield "The intervals are over samples only, and not over respondents too."


def _methods(results: Results, frozen: Frozen) -> Iterator[str]:
    then, kind = frozen["methods"], registered_kind(frozen)
    if kind != results.dataset.kind:
        yield f"The study no longer has {KINDS[kind]}."
        return
    if dropped := [each["label"] for key, each in then.items() if key not in results.ks]:
        yield f"No longer compared: {listed(dropped, len(dropped))}."
    if added := [label for key, label in results.labels.items() if key not in then]:
        yield f"Added to the comparison: {listed(added, len(added))}."
    for key in (key for key in then if key in results.ks):
        label, was = then[key]["label"], then[key].get("version")
        if key in results.registry and was != (version := version_of(key, kind)):
            yield f"{label} ran in version {version}, and not {was}."
        if has_other_picks(results, frozen, key):
            yield f"The picks of {label} were replaced."
        if (is_in_sample := key in results.in_sample) != then[key]["in_sample"]:
            yield f"{label} is {'now' if is_in_sample else 'no longer'} marked in-sample."

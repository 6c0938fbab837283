"""What the methods make of each item, stored by item, method and version."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from django.db import DatabaseError, transaction
from django.db.models import Count, Q, QuerySet

from analysis.models import STAGES, Computed
from analysis.study.item_kinds import COLUMN
from analysis.study.picks import method_runs
from analysis.study.picks.method_runs import Outputs, slot, versions_of
from analysis.study.stored.items import compared_methods, rated_items
from analysis.study.stored.study_kinds import kinds_in, of_kind
from generator.depiction import Depiction
from generator.progress import Progress, unwatched
from survey.models import Item, Study

ITEMS_AT_ONCE = 25  # keeps each write short, and each query's values small


def count_missing(study: Study, part: str, kind: str = COLUMN) -> int:
    """Returns how many of the study's main items of this kind lack some of this one of PARTS."""
    return len(_lacking(of_kind(study.main_items, kind), _versions(study, part, kind)))


def compute_missing(study: Study, part: str, progress: Progress = unwatched) -> None:
    """Computes and stores this one of PARTS for the study's main items that lack it."""
    for revision, rows in _missing_rows(study, study.main_items, part, {}, progress):
        _store(revision, rows)


def outputs_of(
    study: Study, items: QuerySet[Item], part: str, progress: Progress = unwatched
) -> dict[str, Outputs]:
    """Returns the part's outputs by the digest of the values, after computing any that lack."""
    known = stored_outputs(study, items, part)
    for revision, rows in _missing_rows(study, items, part, known, progress):
        with suppress(DatabaseError):  # a full disk must not hide the results
            _store(revision, rows)
    return known


def stored_outputs(study: Study, items: QuerySet[Item], part: str) -> dict[str, Outputs]:
    versions = {
        piece: version
        for kind in kinds_in(items)
        for piece, version in _versions(study, part, kind).items()
    }
    return _by_digest(_current(versions).filter(item__in=items)) if versions else {}


def _versions(study: Study, part: str, kind: str) -> dict[str, str]:
    return versions_of(part, compared_methods(study, kind), kind)


def _current(versions: dict[str, str]) -> QuerySet[Computed]:
    pieces = Q()
    for piece, version in versions.items():
        pieces |= Q(method=piece, version=version)
    return Computed.objects.filter(pieces)


def _lacking(items: QuerySet[Item], versions: dict[str, str]) -> list[int]:
    if not versions:
        return []
    stored = _current(versions).filter(item__in=items).values("item").annotate(pieces=Count("*"))
    whole = stored.filter(pieces=len(versions)).values("item")
    return list(items.exclude(pk__in=whole).values_list("pk", flat=True))


def _by_digest(rows: QuerySet[Computed]) -> dict[str, Outputs]:
    found: dict[str, Outputs] = defaultdict(dict)
    for digest, piece, content, bins, chart, look in rows.values_list(
        "digest", "method", "content", "item__bins", "item__chart", "item__look"
    ):
        found[digest][slot(piece, Depiction(bins, chart, look))] = content
    return dict(found)


def _missing_rows(
    study: Study, items: QuerySet[Item], part: str, known: dict[str, Outputs], progress: Progress
) -> Iterator[tuple[str | None, list[Computed]]]:
    """Yields the design's revision and the lacking rows of a few items, and adds to `known`."""
    for kind in kinds_in(items):
        yield from _missing_of_kind(study, of_kind(items, kind), part, kind, known, progress)


def _missing_of_kind(
    study: Study,
    items: QuerySet[Item],
    part: str,
    kind: str,
    known: dict[str, Outputs],
    progress: Progress,
) -> Iterator[tuple[str | None, list[Computed]]]:
    keys = compared_methods(study, kind)
    lacking = _lacking(items, versions := versions_of(part, keys, kind))
    for start in range(0, len(lacking), ITEMS_AT_ONCE):
        revision = items.values_list("study__revision", flat=True).first()
        some = rated_items(items.filter(pk__in=lacking[start : start + ITEMS_AT_ONCE]))
        # Copies of a study, and one sample in several charts, share their values.
        digests = [item.digest for item in some.values()]
        shared = _by_digest(_current(versions).filter(digest__in=digests))
        rows = []
        for done, (key, item) in enumerate(some.items(), start):
            progress(STAGES[part], done, len(lacking))
            so_far = shared.get(item.digest, {}) | known.get(item.digest, {})
            outputs = known[item.digest] = method_runs.completed(item, part, so_far, keys)
            rows += [
                Computed(
                    item_id=key,
                    digest=item.digest,
                    method=piece,
                    version=version,
                    content=outputs[slot(piece, item.depiction)],
                )
                for piece, version in versions.items()
            ]
        yield revision, rows


@transaction.atomic
def _store(revision: str | None, rows: list[Computed]) -> None:
    # A new design may have deleted the items, or given their keys to other values.
    if not Study.objects.select_for_update(no_key=True).filter(revision=revision).exists():
        return
    Computed.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["item", "method"],
        update_fields=["digest", "version", "content"],
    )
